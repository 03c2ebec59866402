import { expect, test } from "vitest";
import { toJson } from "../json";
import { readAnswer } from "./answers";

test.each([
  ["integer", " 09007199254740993 ", "9007199254740993"],
  ["integer", "1.5", "Give a whole number, such as 12."],
  ["number", "0.10000000000000000001", "0.10000000000000000001"],
  ["number", "true", "Give a number, such as 12.5."],
  ["string", " 12\n", '" 12\\n"'],
  ["string", " ", "null"],
  ["boolean", "", "false"],
])("as %s, %j is %s", (type, text, want) => {
  const { value, error } = readAnswer(
    { name: "", title: "", type, options: undefined, required: false, start: "" },
    text,
  );
  expect(error ?? toJson(value)).toBe(want);
});
