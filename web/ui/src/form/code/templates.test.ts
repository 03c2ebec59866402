import { expect, test } from "vitest";
import { naming, spell } from "./paths";
import { insertion, type Syntax } from "./templates";

test.each([
  [["input", "orders", 0, "id"], "input.orders[0].id"],
  [["input", "first name", "0", 'a"b\n'], String.raw`input["first name"]["0"]["a\"b\n"]`],
  [["nodes", "주문", "in", "नाम", ""], 'nodes.주문["in"]["नाम"][""]'],
])("%j is spelled %s, and read back", (path, spelled) => {
  expect(spell(path)).toBe(spelled);
  expect(naming(`1 + ${spelled}?.na`)).toEqual({ base: path, partial: "na" });
});

test.each(['"input.', "len(x).", "map(x, .", "12"])("after %s there is nothing to complete", (source) => {
  expect(naming(source)).toBeUndefined();
});

// The bar is the caret.
test.each<[Syntax, string, string]>([
  ["text", "Hi |", 'Hi {{ a["b c"] }}'],
  ["text", '{{ "}}" + | }}', '{{ "}}" + a["b c"] }}'],
  ["text", "{{ {x: {y: 1}} }}|", '{{ {x: {y: 1}} }}{{ a["b c"] }}'],
  ["url", "https://a.test/{{ |", 'https://a.test/{{ a["b c"]'],
  ["expression", "| > 1", 'a["b c"] > 1'],
  ["code", "return |", 'return a["b c"]'],
  ["value", "|", '{{ a["b c"] }}'],
  ["value", '{"x": |}', String.raw`{"x": "{{ a[\"b c\"] }}"}`],
  ["value", '{"x": "Hi |"}', String.raw`{"x": "Hi {{ a[\"b c\"] }}"}`],
  ["value", String.raw`["{{ \"}}\" + | }}"]`, String.raw`["{{ \"}}\" + a[\"b c\"] }}"]`],
])("in %s, %s becomes %s", (syntax, marked, after) => {
  const inserted = insertion(syntax, marked.replace("|", ""), marked.indexOf("|"), 'a["b c"]');
  expect(marked.replace("|", inserted)).toBe(after);
});
