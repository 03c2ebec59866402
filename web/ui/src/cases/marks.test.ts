import { expect, test } from "vitest";
import { marksOf, readFailure } from "./marks";

test("a failure lands on the nearest node that is drawn", () => {
  const drawn = new Map(["each", "each/fetch", "sub"].map((path) => [path, true]));
  const failures = ["g.test.yaml:4: one\n  actual: 1", "g.test.yaml:5: two", "g.test.yaml:6: three"];
  const result = { file: "g.test.yaml", case: "c", line: 3, failures, nodes: ["each[2]/fetch", "sub/inner", ""] };
  const coverage = [
    { node: "each", cases: 0 },
    { node: "sub", cases: 1 },
    { node: "sub", port: "error", cases: 0 },
  ];
  expect(Object.fromEntries(marksOf([result], coverage, drawn))).toEqual({
    "each/fetch": { failures: [{ case: "c", title: "one" }], uncovered: false, uncoveredPorts: [] },
    sub: { failures: [{ case: "c", title: "two" }], uncovered: false, uncoveredPorts: ["error"] },
    each: { failures: [], uncovered: true, uncoveredPorts: [] },
  });
  expect(readFailure(failures[0] ?? "")).toEqual({ line: 4, title: "one", details: "actual: 1" });
});
