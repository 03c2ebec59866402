export const mod = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** A key's name in lower case, with mod+ for Ctrl or ⌘. A letter of another script is named by its place. */
export function chordOf({ key, code, ctrlKey, metaKey }: KeyboardEvent): string {
  // A field that the browser fills in sends an event with no key.
  if (!key) return "";
  const name = /^[^\p{Script=Latin}\P{L}]$/u.test(key) && code.startsWith("Key") ? code.slice(3) : key;
  return (ctrlKey || metaKey ? "mod+" : "") + name.toLowerCase();
}
