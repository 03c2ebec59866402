import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { parseJson } from "../json";
import { curlCommand } from "./curl";

test("a shell hands curl the input exactly", () => {
  const input = '{"id":9007199254740993,"text":"it\'s $HOME, `pwd` and \\\\n"}';
  const script = `curl() { printf '%s\\n' "$@"; }\n${curlCommand("http://host", "주문", parseJson(input))}`;
  const words = execFileSync("/bin/sh", ["-c", script], { env: { TENON_API_KEY: "key" }, encoding: "utf8" }).split(
    "\n",
  );
  expect(words).toContain("http://host/api/v1/graphs/%EC%A3%BC%EB%AC%B8/runs?wait=30s");
  expect(words).toContain("Authorization: Bearer key");
  expect(words).toContain(`{"input":${input}}`);
});
