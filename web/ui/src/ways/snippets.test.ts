import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseJson } from "../json";
import { javascriptSnippet, pythonSnippet } from "./snippets";

const plain = String.raw`{"text":"it's \"${"`${x}`"}\" \\n\n주문 😀","flags":[true,false,null,0.5],"nested":{"empty":{},"long":"${"x".repeat(80)}"}}`;

test.each([plain, '{"id":9007199254740993}', '"just text"'])("both languages send %s exactly", (input) => {
  const python = pythonSnippet("http://host", "g", parseJson(input)).replace(
    /^with urllib[^]*/m,
    "print(request.data.decode())",
  );
  const fetch = "const fetch = (_, { body }) => { console.log(body); process.exit() };";
  const javascript = fetch + javascriptSnippet("http://host", "g", parseJson(input));
  const options = { env: { PATH: process.env.PATH, TENON_API_KEY: "key" }, encoding: "utf8" } as const;
  expect([
    parseJson(execFileSync("python3", ["-c", python], options)),
    parseJson(execFileSync(process.execPath, ["--input-type=module", "-e", javascript], options)),
  ]).toEqual(Array(2).fill({ input: parseJson(input) }));
});
