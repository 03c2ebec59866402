import { expect, test } from "vitest";
import { noHistory, record, travel } from "./history";

const moment = (n: number) => ({ document: { n }, selection: [] });

test("edits join a step until the gesture changes or pauses, and a new one ends redo", () => {
  const edits = [
    ["a", 0],
    ["a", 1500],
    ["a", 3000],
    ["a", 6000],
    ["b", 6001],
    [null, 6002],
    [null, 6003],
  ] as const;
  const history = edits.reduce((rest, [gesture, at], n) => record(rest, moment(n), gesture, at), noHistory);
  expect(history.past).toEqual([0, 3, 4, 5, 6].map(moment));
  const undone = travel(history, moment(7), "back");
  expect(undone && travel(undone.history, moment(6), "forth")?.document).toEqual({ n: 7 });
  expect(undone && travel(record(undone.history, moment(6), null), moment(8), "forth")).toBeUndefined();
});
