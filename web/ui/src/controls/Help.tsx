/** A type's or a setting's help. What is in backticks, and each template, is set as code. */
export function Help({ text = "" }: { text: string | undefined }) {
  return text
    .split(/(`[^`]+`|\{\{.*?\}\})/)
    .map((part, i) => (i % 2 ? <code key={i}>{part.replaceAll("`", "")}</code> : part));
}
