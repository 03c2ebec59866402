import { expect, test } from "vitest";
import type { Run, RunEvent } from "../api/contract";
import { advance, startOf } from "./following";
import { waitsForTime } from "./repeats";

const event = (type: string, node: string, data = {}): RunEvent => ({ seq: 1, type, node, at: "", data });

test("a tally counts the items that the run object leaves out, and those under way", () => {
  const run = {
    nodes: { "a[2]/b[0]/c": { status: "running" }, "a[0]/b[0]/c": { status: "succeeded" } },
  } as unknown as Run;
  const { tallies, repeats } = advance(startOf(run), {
    events: [
      event("node.finished", "a[0]/b[0]/c"),
      event("node.finished", "a[0]/b[1]/c", { port: "yes", result: 7 }),
      event("node.failed", "a[1]/b[0]/c", { error: { code: "x" } }),
      event("item.failed", "a[1]/b", { index: 0, error: { code: "x" } }),
      event("item.finished", "a", { index: 0 }),
    ],
  });
  expect(Object.entries(tallies).map(([path, { counts }]) => `${path}: ${counts.flat().join(" ")}`)).toEqual([
    "a/b/c: running 1 failed 1 succeeded 2",
    "a/b[]: failed 1",
    "a[]: succeeded 1",
  ]);
  expect(tallies["a/b/c"]?.ports).toEqual(["", "yes", "error"]);
  expect(repeats.get("a/b/c")?.get("a[0]/b[1]/c")?.result).toBe(7);
});

test("what holds a question waits for a person, and the rest for a time", () => {
  const run = { wakes_at: "2030-01-01T00:00:00Z", pending: [{ node: "each[1]/ask" }] } as unknown as Run;
  expect(["", "each", "each/ask", "each/as", "pause"].filter((path) => waitsForTime(run, path))).toEqual([
    "each/as",
    "pause",
  ]);
});
