import { expect, test } from "vitest";
import { indentation } from "./indentation";

// A bar is the caret, and two hold a selection.
test.each([
  ["in", "a|b", "a  |b"],
  ["in", "a|a\n\nb\n|c", "|  aa\n\n  b|\nc"],
  ["out", "x\n    a|b", "x\n  a|b"],
  ["out", "|\n a", "|\n a"],
  ["break", "  a;|", "  a;\n  |"],
  ["break", "  if (a) {|}", "  if (a) {\n    |\n  }"],
] as const)("%s turns %j into %j", (key, before, after) => {
  const program = before.replaceAll("|", "");
  const start = before.indexOf("|");
  const { from, to, text, selection } = indentation(key, program, start, Math.max(start, before.lastIndexOf("|") - 1));
  const edited = program.slice(0, from) + text + program.slice(to);
  expect([...new Set(selection)].reduceRight((marked, i) => `${marked.slice(0, i)}|${marked.slice(i)}`, edited)).toBe(
    after,
  );
});
