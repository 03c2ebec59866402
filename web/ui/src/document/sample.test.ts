import { expect, test } from "vitest";
import { sampleOf } from "./sample";

test("a sample prefers what the schema offers, and is blank otherwise", () => {
  const properties = {
    id: { type: "integer", examples: [7] },
    urgent: { type: "boolean", default: true },
    size: { enum: ["s", "m"] },
    note: { type: ["string", "null"] },
    to: { type: "object", properties: { tags: { type: "array" } } },
  };
  expect(sampleOf({ properties })).toEqual({ id: 7, urgent: true, size: "s", note: "", to: { tags: [] } });
  expect(sampleOf(undefined)).toEqual({});
});
