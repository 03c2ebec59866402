export const whole = new Intl.NumberFormat("en");

export function counted(n: number, thing: string): string {
  return `${whole.format(n)} ${thing}${n === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
