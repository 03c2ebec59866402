// A new node beside another, or between two.
import { contentsOf, reachOf, type Types } from "./bodies";
import { boxesOf, firstFree, type Size } from "./boxes";
import { edgesOf, positionOf, type Edge, type GraphDocument, type Point } from "./document";
import { addEdge, remove } from "./edits";
import { shift } from "./frames";
import { gap, row } from "./layout";

/** The first room on one side of a node. */
export function spotBeside(
  scope: GraphDocument,
  id: string,
  side: "right" | "left" | "above",
  size: Size,
  types: Types,
) {
  const taken = boxesOf(scope, types);
  const { x, y, width } = taken.find((box) => box.id === id) ?? { x: 0, y: 0, width: 0 };
  if (side === "above") return firstFree(taken, { x, y: y - row, ...size }, { x: gap, y: 0 });
  const left = side === "right" ? x + width + gap : x - size.width - gap;
  return firstFree(taken, { x: left, y, ...size }, { x: 0, y: 40 });
}

/** Moves all that follows an edge, with its tools, far enough to the right for a node to go in. */
export function openUp(scope: GraphDocument, edge: Edge, size: Size, types: Types): [GraphDocument, Point] {
  const source = boxesOf(scope, types).find(({ id }) => id === edge.from.node);
  const target = positionOf(scope, edge.to.node);
  // An edge that runs back to the next row has its room at the end of this one.
  if (!source || !target || target.x <= source.x)
    return [scope, spotBeside(scope, edge.from.node, "right", size, types)];
  const x = source.x + source.width + gap;
  const following = reachOf(contentsOf({ document: scope, types }), edge.to.node, false);
  for (const node of following) {
    for (const { tool, from, to } of edgesOf(scope)) if (tool && to.node === node) following.add(from.node);
  }
  const ahead = [...following].filter((id) => id !== source.id);
  const opened = shift(scope, ahead, { x: Math.max(0, x + size.width + gap - target.x), y: 0 });
  return [opened, firstFree(boxesOf(opened, types), { x, y: target.y, ...size }, { x: 0, y: 40 })];
}

/** Leads an edge through a node, which it leaves by a port. */
export function reroute(scope: GraphDocument, edge: Edge, node: string, port: string): GraphDocument {
  return addEdge(addEdge(remove(scope, [edge.id]), edge.from, { node, port: "" }), { node, port }, edge.to);
}
