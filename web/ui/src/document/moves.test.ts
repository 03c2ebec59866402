import { expect, test } from "vitest";
import { contentsOf, type Types } from "./bodies";
import { movesOf } from "./moves";

const types: Types = [{ name: "each", form: { properties: { body: { "x-kind": "body" } } } }];
const [x, y] = [{ type: "x" }, { type: "y" }];
const frame = (nodes: object) => ({ type: "each", settings: { body: { nodes } } });

test.each([
  ["a rename", { a: x, b: x }, { c: x, b: x }, { a: "c" }],
  ["a frame's rename", { f: frame({ a: x }) }, { g: frame({ a: x }) }, { f: "g", "f/a": "g/a" }],
  ["a move into a frame", { f: frame({}), a: x, b: x }, { f: frame({ b: x, a: x }) }, { a: "f/a", b: "f/b" }],
  ["a node of another type", { a: x }, { b: y }, {}],
  ["a deletion", { a: x, b: x }, { b: x }, {}],
  ["two new names, of which neither is sure", { a: x, b: x }, { c: x, d: x }, {}],
])("the moves of %s", (_, before, after, moves) => {
  const contents = (nodes: object) => contentsOf({ document: { nodes }, types });
  expect(Object.fromEntries(movesOf(contents(before), contents(after)))).toEqual(moves);
});
