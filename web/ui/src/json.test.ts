import { expect, test } from "vitest";
import { at, isObject, parseJson, parseQuickly, same, share, toJson, withKey } from "./json";

test.each([
  '{"id":9007199254740993}',
  "9007199254740993",
  "[1,1e999]",
  "[-9007199254740993,1000000000000000000000000,0.1234567890123456789012,1e999]",
  '{"__proto__":{"a":1},"isLosslessNumber":true,"toJSON":"x"}',
])("%s comes back as it was written", (text) => {
  expect(toJson(parseJson(text))).toBe(text);
  expect(toJson(parseQuickly(text))).toBe(text);
});

test("an ordinary number is a number, and a big one is no object", () => {
  expect(parseJson("[1, 0.5, 0.30000000000000004, 0.20765960080204773]")).toEqual([
    1,
    0.5,
    0.1 + 0.2,
    0.20765960080204773,
  ]);
  expect(isObject(parseJson("9007199254740993"))).toBe(false);
});

test("at does not reach the prototype", () => {
  expect(at({}, "constructor")).toBeUndefined();
});

test("withKey keeps a key's place, and removes it for undefined", () => {
  expect(toJson(withKey({ a: 1, b: 2 }, "a", 0))).toBe('{"a":0,"b":2}');
  expect(Object.keys(withKey({ a: 1, b: 2 }, "a", undefined))).toEqual(["b"]);
});

test("share keeps the identity of the parts that did not change", () => {
  const before = { a: { list: [1] }, b: { n: 1 } };
  const after = share(before, { a: { list: [1] }, b: { n: 2 } });
  expect(after.a).toBe(before.a);
  expect(after.b).toEqual({ n: 2 });
});

test.each([
  ['{"a":1,"b":9007199254740993}', '{"b":9007199254740993,"a":1}', true],
  ["9007199254740993", "9007199254740992", false],
  ['{"a":1,"b":2}', '{"a":1}', false],
  ["[1,2]", "[1]", false],
])("same(%s, %s) is %s", (a, b, want) => {
  expect(same(parseJson(a), parseJson(b))).toBe(want);
});
