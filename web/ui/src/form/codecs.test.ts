import { expect, test } from "vitest";
import { Unfinished } from "../document/unfinished";
import { toJson } from "../json";
import { entryCodec, jsonCodec, numberCodec, spelledEntryCodec, textCodec, valueCodec } from "./codecs";

test("an emptied field is unset, whatever its kind", () => {
  for (const codec of [textCodec, numberCodec, jsonCodec, valueCodec]) expect(codec.read("")).toBeUndefined();
  expect(numberCodec.read(" ")).toBeUndefined();
});

test.each([
  ["0", "0"],
  [".5", "0.5"],
  ["1.", "1"],
  ["9007199254740993", "9007199254740993"],
  ["1,5", '"1,5"'],
  ["true", '"true"'],
])("the number field reads %s as %s", (text, json) => {
  expect(toJson(numberCodec.read(text))).toBe(json);
});

test.each([
  ["{{ input.id }}"],
  ["Dear {{ input.name }}"],
  ["42"],
  [42],
  [false],
  [""],
  [" "],
  ["[draft] hi"],
  [{ a: [1] }],
])("the value %j reads back as itself", (value) => {
  expect(valueCodec.read(valueCodec.show(value))).toEqual(value);
});

test("a template needs no quotes, but broken JSON never passes for one", () => {
  expect(valueCodec.show("{{ input.id }}")).toBe("{{ input.id }}");
  const broken = valueCodec.read('{"text": {{ args.text }}}');
  expect(broken).toBeInstanceOf(Unfinished);
  expect(valueCodec.show(broken)).toBe('{"text": {{ args.text }}}');
});

test.each([[""], [" "], ["42"], [42], [null], ["null"], [true], ['"tag"'], ['"42"'], ["[draft]"], ["{}"]])(
  "the entry %j reads back as itself",
  (value) => {
    for (const codec of [entryCodec, spelledEntryCodec]) expect(codec.read(codec.show(value))).toEqual(value);
  },
);

test("a header is sent as it was typed", () => {
  expect(["2.0", '"tag"', "1e3", "7"].map(spelledEntryCodec.read)).toEqual(["2.0", '"tag"', "1e3", 7]);
  expect(entryCodec.read("1.50")).toBe(1.5);
});
