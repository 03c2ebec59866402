import { expect, test } from "vitest";
import type { Run, RunEvent } from "../api/contract";
import { advance, startOf } from "./following";

const run = { status: "running", nodes: { a: { status: "running", result: null } } } as unknown as Run;

const delta = (step: string, text: string): RunEvent => ({
  type: "text.delta",
  node: "a",
  step,
  at: "",
  data: { text },
});
const withdrawn: RunEvent = { ...delta("1", ""), type: "text.withdrawn" };
const responded: RunEvent = { ...delta("1", ""), type: "model.responded", seq: 1 };
const start = startOf(run);

test.each<[string, RunEvent[], string | undefined]>([
  ["pieces join", [delta("1", "He"), delta("1", "llo")], "Hello"],
  ["withdrawn text goes", [delta("1", "He"), withdrawn], undefined],
  ["the response replaces its text", [delta("1", "He"), responded], undefined],
  ["a piece that trails its response is dropped", [responded, delta("1", "llo")], undefined],
  ["a response that trails the next call's text leaves it", [delta("1", "He"), delta("2", "Next"), responded], "Next"],
])("%s", (_, events, want) => {
  const end = events.reduce((known, event) => advance(known, { events: [event] }), start);
  expect(end.streams.a?.text).toBe(want);
  expect(end.events).toEqual(events.filter((event) => event === responded));
});

test("a node that did not change keeps its identity", () => {
  const next = advance(start, { events: [], run: { ...structuredClone(run), status: "waiting" } });
  expect(next.run.status).toBe("waiting");
  expect(next.run.nodes.a).toBe(run.nodes.a);
});
