/** A type's or a setting's help, which marks names with backticks. */
export function Help({ text = "" }: { text: string | undefined }) {
  return text.split("`").map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part));
}
