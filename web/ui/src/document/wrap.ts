// A long flow would be too small to read once it is fitted to the view, so it breaks into rows, as text does.
import type { Types } from "./bodies";
import { boxesOf, type Box } from "./boxes";
import { edgesOf, type GraphDocument } from "./document";
import { moveNode } from "./edits";

const widest = 1600;
const leading = 90;

const right = (box: Box) => box.x + box.width;

/** Breaks near even lengths, and only where no node is in the way, and a single edge passes. */
export function wrap(scope: GraphDocument, types: Types): GraphDocument {
  const boxes = boxesOf(scope, types);
  const [left, end] = [Math.min(...boxes.map(({ x }) => x)), Math.max(...boxes.map(right))];
  const breaks = boxes
    .map(({ x }) => x)
    .filter((x) => {
      const before = boxes.filter((box) => box.x < x);
      const ids = new Set(before.map(({ id }) => id));
      const passing = edgesOf(scope).filter(({ from, to }) => ids.has(from.node) !== ids.has(to.node));
      return before.every((box) => right(box) < x) && passing.length === 1;
    });
  const rows = Math.ceil((end - left) / widest);
  const nearest = (wanted: number) =>
    breaks
      .filter((x) => Math.abs(x - wanted) < widest / 3)
      .toSorted((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))
      .slice(0, 1);
  const cuts = Array.from({ length: rows - 1 }, (_, i) => nearest(left + ((i + 1) * (end - left)) / rows)).flat();
  const starts = [...new Set([left, ...cuts])];

  let wrapped = scope;
  let top: number | undefined;
  for (const [i, start] of starts.entries()) {
    const row = boxes.filter(({ x }) => x >= start && x < (starts[i + 1] ?? end));
    const down = top === undefined ? 0 : top - Math.min(...row.map(({ y }) => y));
    for (const { id, x, y } of row) wrapped = moveNode(wrapped, id, { x: x - start + left, y: y + down });
    top = Math.max(...row.map(({ y, height }) => y + height)) + down + leading;
  }
  return wrapped;
}
