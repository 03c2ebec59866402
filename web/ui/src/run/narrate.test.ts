import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { narrate } from "./narrate";
import { httpText, partsOf } from "./Preview";

test.each([
  [
    "model.retried",
    { kind: "rate_limit", wait_ms: 1500 },
    "got no answer from the model (rate limit), and tries again in 1.5 s",
  ],
  ["model.responded", { text: "Hm.", calls: [{ name: "a" }, { name: "b" }] }, "calls a, b"],
  ["judge.scored", { passed: false, score: 1 / 3, threshold: 0.7 }, "did not pass the judge, with 0.333 against 0.7"],
  ["approval.decided", { decision: "reject", expired: true }, "was not approved in time"],
  ["model.responded", { finish: "withheld", text: "No." }, "had its response withheld by a guard"],
  [
    "context.trimmed",
    { results: 2, turns: 1 },
    "set aside 2 tool results and 1 earlier turn, to fit the model’s context",
  ],
  [
    "tool.refused",
    { error: { code: "stale_evidence" } },
    "had a call refused: the same call has failed, and there is no new evidence",
  ],
  ["run.waiting", { pending: [] }, "waits for a time"],
  ["state.changed", { op: "add_if_new", key: "a", scope: "user", new: true }, "added the key “a” of this user"],
  ["state.read", { op: "get", key: "a", scope: "graph", new: true }, "found nothing under the key “a” of this graph"],
  ["not.known", {}, "not.known"],
])("%s is told in words", (type, data, says) => {
  expect(narrate({ type, data }).says).toBe(says);
});

test("every event that the runtime and the nodes name has words", () => {
  const source = ["runtime/event.go", "nodes/agent/events.go", "nodes/tool/code.go"]
    .map((file) => readFileSync(`../../${file}`, "utf8"))
    .join("");
  const named: string[] = source.match(/(?<== ")[a-z]*\.[a-z_]+(?=")/g) ?? [];
  const types = named
    .flatMap((name) => (name.startsWith(".") ? [`model${name}`, `judge${name}`] : [name]))
    .filter((type) => !type.startsWith("text."));
  expect(types).toEqual(expect.arrayContaining(["judge.fallback", "guard.blocked", "run.started"]));
  expect(types.filter((type) => narrate({ type, data: {} }).says === type)).toEqual([]);
});

test.each([
  [undefined, "usage unknown"],
  [{ input_tokens: 1200, output_tokens: 5 }, "1,200 in, 5 out · cost unknown"],
  [{ input_tokens: 9, output_tokens: 5, cache_read_tokens: 4, usd: 0 }, "9 in (4 cached), 5 out · $0.00"],
  [{ input_tokens: 1, output_tokens: 0, usd: 1e-7 }, "1 in, 0 out · $0.0000001"],
])("a call with the usage %j shows %s", (usage, words) => {
  expect(narrate({ type: "model.responded", data: { model: "a/b", took_ms: 7, usage } }).cost).toBe(
    `a/b · 7 ms · ${words}`,
  );
});

test("a preview leaves no part of a request out", () => {
  const request = {
    method: "POST",
    url: "https://a.example",
    headers: { A: "b" },
    body: { n: 1 },
    host_from_data: true,
  };
  expect(httpText(request)).toBe('POST https://a.example\nA: b\nhost_from_data: true\n\n{\n  "n": 1\n}');
});

test("a request that is not HTTP is shown by the shapes of its values", () => {
  expect(partsOf({ to: ["a@example.com", null], subject: "", text: "Hi,\nbye", arguments: { n: 1 } })).toEqual([
    { key: "to", lines: ["a@example.com", "null"], shape: "short" },
    { key: "subject", lines: ['""'], shape: "short" },
    { key: "text", lines: ["Hi,\nbye"], shape: "passage" },
    { key: "arguments", lines: ['{\n  "n": 1\n}'], shape: "fixed" },
  ]);
});
