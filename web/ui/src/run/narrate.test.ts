import { expect, test } from "vitest";
import { narrate } from "./narrate";
import { previewText } from "./Preview";

test.each([
  [
    "model.retried",
    { kind: "rate_limit", wait_ms: 1500 },
    "got no answer from the model (rate limit), and tries again in 1.5 s",
  ],
  ["model.responded", { text: "Hm.", calls: [{ name: "a" }, { name: "b" }] }, "calls a, b"],
  ["judge.scored", { passed: false, score: 1 / 3, threshold: 0.7 }, "did not pass the judge, with 0.333 against 0.7"],
  ["approval.decided", { decision: "reject", expired: true }, "was not approved in time"],
  ["not.known", {}, "not.known"],
])("%s is told in words", (type, data, says) => {
  expect(narrate({ type, data }).says).toBe(says);
});

test("a preview leaves no part of a request out", () => {
  const request = {
    method: "POST",
    url: "https://a.example",
    headers: { A: "b" },
    body: { n: 1 },
    host_from_data: true,
  };
  expect(previewText(request)).toBe('POST https://a.example\nA: b\nhost_from_data: true\n\n{\n  "n": 1\n}');
  expect(previewText({ sql: "x" })).toBe('{\n  "sql": "x"\n}');
});
