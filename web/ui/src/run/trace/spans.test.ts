import { expect, test } from "vitest";
import type { RunEvent } from "../../api/contract";
import { callsOf, candidatesOf } from "../agent/rounds";
import { scaleOf, ticksOf } from "./scale";
import { traceOf, type Span } from "./spans";

type Entry = [ms: number, type: string, step?: string, data?: object, node?: string];

function journal(...entries: Entry[]): RunEvent[] {
  return entries.map(([ms, type, step = "", data = {}, node = step], i) => {
    return { seq: i + 1, type, step, node, data, at: new Date(ms).toISOString() };
  });
}

function outline({ children }: Span, indent = ""): string[] {
  return children.flatMap((span) => [
    `${indent}${span.name} ${span.start}-${span.end} ${span.ending ?? "open"}${span.carried ? " carried" : ""}`,
    ...outline(span, `${indent}  `),
  ]);
}

const usage = { input_tokens: 10, output_tokens: 1, usd: 0.5 };

test("the tree is the same however the journal arrives, and a failure cuts short what is under it", () => {
  const entries: Entry[] = [
    [0, "run.started"],
    [1, "node.started", "each"],
    [2, "node.started", "each[0]/round"],
    [2, "agent.started", "each[0]/round/start", {}, "each[0]/round"],
    [9, "model.responded", "each[0]/round/round/1/model/attempt/1", { model: "m", took_ms: 6, usage }, "each[0]/round"],
    [10, "tool.started", "each[0]/round/round/1/call/0", { tool: "sub" }, "each[0]/sub"],
    [11, "node.started", "each[0]/round/round/1/call/0/round", {}, "each[0]/sub/round"],
    [20, "node.failed", "each[0]/round", { error: { code: "timeout" } }],
    [21, "item.failed", "each[0]", { error: { code: "timeout" } }, "each"],
    [22, "item.finished", "each[1]", {}, "each"],
  ];
  const want = [
    "each 1-22 open",
    "  each[0] 2-21 failed",
    "    round 2-20 failed",
    "      Round 1 3-11 succeeded",
    "        m 3-9 succeeded",
    "        sub 10-20 cancelled",
    "          round 11-20 cancelled",
    "  each[1] 22-22 succeeded",
  ];
  expect(outline(traceOf(journal(...entries)).root)).toEqual(want);
  const events = journal(...entries);
  const traces = events.map((_, i) => traceOf(events.slice(0, i + 1)));
  expect(new Set(traces).size).toBe(events.length);
  expect(outline(traceOf(events).root)).toEqual(want);
  expect([...traceOf(events).byNode.keys()]).toEqual(["each", "each/round", "each/sub", "each/sub/round"]);
});

test("what a retry carried takes no time and costs nothing, and usage that one call lacks is unknown", () => {
  const { root, byStep } = traceOf(
    journal(
      [1000, "run.started", "", { carried: 3 }],
      [1, "node.started", "a"],
      [5, "model.responded", "a/model/attempt/1", { model: "m", took_ms: 4, usage }, "a"],
      [6, "node.finished", "a"],
      [1001, "node.started", "b"],
      [1002, "model.responded", "b/model/attempt/1", { model: "m", usage }, "b"],
      [1003, "node.started", "c"],
      [1004, "model.responded", "c/model/attempt/1", { model: "m" }, "c"],
    ),
  );
  expect(outline(root).slice(0, 2)).toEqual(["a 1000-1000 succeeded carried", "  m 1000-1000 succeeded carried"]);
  expect([root.calls, root.usage, byStep.get("b")?.usage]).toEqual([2, undefined, usage]);
});

test("a schema's rejections are candidates too, and a fallback is a recovery", () => {
  const at = (step: string, type: string, data: object): Entry => [1, type, `a/round/${step}`, data, "a"];
  const { byStep } = traceOf(
    journal(
      [0, "run.started"],
      [0, "node.started", "a"],
      [0, "agent.started", "a/start", {}, "a"],
      at("1/model/attempt/1", "model.failed", { model: "m/x", kind: "no_quota" }),
      at("1/model/attempt/1", "model.fallback", { to: "m/y" }),
      at("1/model/attempt/2", "model.responded", { text: "Sure!" }),
      at("1", "agent.rewriting", { cause: "output_schema", feedback: "Not JSON." }),
      at("2/model/attempt/1", "model.responded", { text: "{}" }),
      [2, "node.finished", "a", { result: { text: "{}" } }],
    ),
  );
  const agent = byStep.get("a") as Span;
  expect(callsOf(agent).map(({ reason, why }) => [reason, why])).toEqual([
    [undefined, "The request"],
    ["recover", "m/x: no quota. Fell back to m/y"],
    ["rewrite", "The answer did not match output_schema"],
  ]);
  expect(candidatesOf(agent)).toMatchObject([
    { text: "Sure!", passed: false, feedback: "Not JSON." },
    { text: "{}", passed: true },
  ]);
});

test("a day's wait leaves most of the timeline to two seconds of work", () => {
  const day = 86_400_000;
  const scale = scaleOf(0, day + 2000, [{ from: 1000, to: day + 1000 }]);
  expect([0, 1000, day + 1000, day + 2000].map((time) => scale.place(time).toFixed(2))).toEqual([
    "0.00",
    "0.44",
    "0.56",
    "1.00",
  ]);
  expect(ticksOf(0, day + 2000, scale, 0.2)).toEqual([0, 500, 1000]);
  expect(scaleOf(5, 5, []).place(5)).toBe(0);
});
