const unit = "  ";

/** Replaces from..to with text, and then selects. */
export interface Replacement {
  from: number;
  to: number;
  text: string;
  selection: [number, number];
}

/** What Tab ("in"), Shift+Tab ("out") and Enter ("break") do to a program that has start..end selected. */
export function indentation(key: "in" | "out" | "break", program: string, start: number, end: number): Replacement {
  const from = program.slice(0, start).lastIndexOf("\n") + 1;
  if (key === "break") {
    const before = program.slice(from, start);
    const margin = `\n${/^[ \t]*/.exec(before)?.[0] ?? ""}`;
    const opens = /[[({]\s*$/.test(before);
    const text = opens ? margin + unit : margin;
    const caret = start + text.length;
    const closes = opens && /[\])}]/.test(program.charAt(end));
    return { from: start, to: end, text: closes ? text + margin : text, selection: [caret, caret] };
  }
  if (key === "in" && start === end) {
    return { from: start, to: end, text: unit, selection: [start + unit.length, start + unit.length] };
  }
  // A selection that ends at a line's start leaves that line alone.
  const to = `${program}\n`.indexOf("\n", Math.max(start, end - 1));
  const lines = program.slice(from, to);
  const text = key === "in" ? lines.replace(/^(?=.)/gm, unit) : lines.replace(/^( {1,2}|\t)/gm, "");
  const caret = Math.max(from, start + text.length - lines.length);
  return { from, to, text, selection: start === end ? [caret, caret] : [from, from + text.length] };
}
