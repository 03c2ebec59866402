// A frame and its contents: it grows to hold them, and nodes move in and out.
import { at, withPath } from "../json";
import { bodyOf, hasBody, inBody, inScope, scopeOf, type Types } from "./bodies";
import { boxesOf, overlap, sizeOf, type Box } from "./boxes";
import {
  edgesOf,
  nodesOf,
  positionOf,
  positionsOf,
  readEdge,
  writtenEdges,
  type GraphDocument,
  type Point,
} from "./document";
import { moveNode, remove } from "./edits";

export function shift(scope: GraphDocument, ids: readonly string[], by: Point): GraphDocument {
  return ids.reduce((moved, id) => {
    const position = positionOf(moved, id);
    return position ? moveNode(moved, id, { x: position.x + by.x, y: position.y + by.y }) : moved;
  }, scope);
}

/** Grows a frame up and to the left, to hold what lies before its origin. Nothing in it moves on the canvas. */
export function enclose(scope: GraphDocument, id: string, types: Types): GraphDocument {
  const inner = boxesOf(bodyOf(scope, id), types);
  const [x, y] = [Math.min(0, ...inner.map((box) => box.x)), Math.min(0, ...inner.map((box) => box.y))];
  if (x === 0 && y === 0) return scope;
  const shifted = inBody(scope, id, (body) => shift(body, Object.keys(nodesOf(body)), { x: -x, y: -y }));
  return shift(shifted, [id], { x, y });
}

const clearance = 40;

/** On each side where a frame has grown into a neighbour, all that lay beyond that side gives way. */
function makeRoom(scope: GraphDocument, id: string, was: Box, types: Types): GraphDocument {
  return (["x", "y"] as const).reduce((moved, axis) => {
    const boxes = boxesOf(moved, types);
    const now = boxes.find((box) => box.id === id);
    if (!now) return moved;
    const length = axis === "x" ? "width" : "height";
    const end = (box: Box) => box[axis] + box[length];
    const reach = { ...now, [axis]: now[axis] - clearance, [length]: now[length] + 2 * clearance };
    const sides = [
      { by: Math.max(0, end(now) - end(was)), beyond: boxes.filter((box) => box[axis] >= end(was)) },
      { by: Math.min(0, now[axis] - was[axis]), beyond: boxes.filter((box) => end(box) <= was[axis]) },
    ];
    return sides
      .filter(({ by, beyond }) => by !== 0 && beyond.some((box) => overlap(box, reach)))
      .reduce((rest, { by, beyond }) => {
        const ids = beyond.map((box) => box.id);
        return shift(rest, ids, { x: 0, y: 0, [axis]: by });
      }, moved);
  }, scope);
}

/** After an edit, makes each frame hold its contents and keep clear of its neighbours. */
export function fitFrames(before: GraphDocument, after: GraphDocument, types: Types): GraphDocument {
  return Object.keys(nodesOf(after))
    .filter((id) => hasBody(after, id, types) && hasBody(before, id, types))
    .reduce((scope, id) => {
      const position = positionOf(scope, id);
      const fitted = inBody(scope, id, (body) => fitFrames(bodyOf(before, id), body, types));
      const held = enclose(fitted, id, types);
      return position ? makeRoom(held, id, { ...position, ...sizeOf(before, id, types) }, types) : held;
    }, after);
}

/** Some nodes of one scope, on their way to another. */
export interface Transfer {
  from: string;
  to: string;
  /** By id, where each goes in its new scope. */
  spots: ReadonlyMap<string, Point>;
}

/** Why they cannot go, if they cannot. A move never cuts an edge, which would change the graph unseen. */
export function transferRefusal(document: GraphDocument, { from, to, spots }: Transfer): string | undefined {
  const cut = edgesOf(scopeOf(document, from)).find((edge) => spots.has(edge.from.node) !== spots.has(edge.to.node));
  if (cut)
    return `The edge ${cut.id} would cross the border of the frame “${to || from}”. Delete it first, or move both its nodes.`;
  const clash = Object.keys(nodesOf(scopeOf(document, to))).find((id) => spots.has(id));
  return clash && `A node there is named ${clash} too. Rename one of them first.`;
}

/** Moves nodes into or out of a frame, with their bodies and the edges between them. */
export function transfer(document: GraphDocument, { from, to, spots }: Transfer): GraphDocument {
  const source = scopeOf(document, from);
  const edges = writtenEdges(source).filter((written) => spots.has(readEdge(written).from.node));
  const left = inScope(document, from, (scope) => remove(scope, [...spots.keys()]));
  return inScope(left, to, (scope) =>
    [...spots].reduce(
      (grown, [id, spot]) => {
        const added = moveNode(withPath(grown, ["nodes", id], at(source, "nodes", id)), id, spot);
        return inBody(added, id, (body) => ({ ...body, layout: { nodes: positionsOf(bodyOf(source, id)) } }));
      },
      edges.length > 0 ? { ...scope, edges: [...writtenEdges(scope), ...edges] } : scope,
    ),
  );
}
