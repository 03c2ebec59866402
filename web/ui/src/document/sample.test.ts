import { expect, test } from "vitest";
import { sampleOf } from "./sample";
import { fileFields } from "./sampleFiles";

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

test("files are left out of a sample, and are found for their pickers", () => {
  const properties = {
    bill: { type: "file", description: "A PDF." },
    claim: { required: ["photos"], properties: { photos: { type: "array", items: { type: ["file", "null"] } } } },
    note: { type: "string", format: "file" },
  };
  const schema = { properties, required: ["bill"] };
  expect(sampleOf(schema)).toStrictEqual({ claim: { photos: [] }, note: "" });
  expect(fileFields(schema)).toEqual([
    { path: ["bill"], many: false, required: true, description: "A PDF." },
    { path: ["claim", "photos"], many: true, required: false, description: "" },
  ]);
});
