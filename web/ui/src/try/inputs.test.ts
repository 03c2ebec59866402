import { expect, test } from "vitest";
import { controlFor, suggested } from "./inputs";

const person = { type: "object", properties: { name: { type: "string" } } };

test.each([
  [person, { name: "a" }, "group"],
  [person, { name: "a", age: 3 }, "json"],
  [{ type: "string" }, 5, "json"],
  [{ type: "string" }, null, "json"],
  [{ enum: ["a"] }, "b", "json"],
  [{ type: "array", items: { type: "file" } }, undefined, "file"],
  [undefined, {}, "json"],
])("no control hides a part of its value: %j, %j", (schema, value, control) => {
  expect(controlFor(schema, value)).toBe(control);
});

test("a form starts with what the schema suggests, and what no one could leave out", () => {
  const properties = {
    id: { type: "integer" },
    limit: { type: "integer", default: 10 },
    urgent: { type: "boolean" },
    quiet: { type: "boolean" },
    person,
  };
  expect(suggested({ type: "object", required: ["id", "urgent"], properties })).toEqual({ limit: 10, urgent: false });
  expect(suggested(undefined)).toEqual({});
});
