import { expect, test } from "vitest";
import { kindOf, renameProperty, unshown, withKind, withoutProperty } from "./edits";

test.each([
  [{ type: "string", enum: ["a"] }, "choice"],
  [{ type: "string", enum: ["a", ""] }, "string"],
  [{ properties: {} }, "object"],
  [{}, "any"],
  [true, undefined],
  [{ type: ["string", "null"] }, undefined],
  [{ type: "object", oneOf: [] }, undefined],
  [{ type: "object", properties: [] }, undefined],
])("%j is shown as %s", (schema, kind) => {
  expect(kindOf(schema)).toBe(kind);
});

test("an edit leaves every other keyword alone", () => {
  const [a, rest] = [
    { type: "integer", minimum: 1 },
    { $defs: { id: {} }, additionalProperties: false },
  ];
  const schema = { ...rest, properties: { a, b: { $ref: "#/$defs/id" } }, required: ["b", "undeclared"] };
  expect(unshown(schema)).toEqual(["$defs", "additionalProperties"]);
  expect(renameProperty(schema, "b", "c")).toEqual({
    ...rest,
    properties: { a, c: schema.properties.b },
    required: ["c", "undeclared"],
  });
  expect(withoutProperty(schema, "b")).toEqual({ ...rest, properties: { a }, required: ["undeclared"] });
  expect(withKind(a, "number")).toEqual({ type: "number", minimum: 1 });
  expect(withKind({ ...a, description: "Count" }, "string")).toEqual({ type: "string", description: "Count" });
});
