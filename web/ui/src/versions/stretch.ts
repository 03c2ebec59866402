const words = new Intl.Segmenter(undefined, { granularity: "word" });
const context = 24;

/** The whole words between what two texts begin and end with alike, and a little of each of those. */
export function stretchThatDiffers(before: string, after: string) {
  const [a = [], b = []] = [before, after].map((text) => [...words.segment(text)].map(({ segment }) => segment));
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return {
    lead: (start > context ? "…" : "") + a.slice(Math.max(0, start - context), start).join(""),
    removed: a.slice(start, a.length - end).join(""),
    added: b.slice(start, b.length - end).join(""),
    tail:
      a
        .slice(a.length - end)
        .slice(0, context)
        .join("") + (end > context ? "…" : ""),
  };
}
