// Where nodes go: the flow runs left to right, and tools hang in a row beneath their agent.
import dagre from "@dagrejs/dagre";
import { edgesOf, nodesOf, positionOf, type GraphDocument, type Point } from "./document";
import { moveNode } from "./edits";

/** The room a node needs, with what a run adds to it. The width is also in canvas.css. */
export const nodeSize = { width: 208, height: 150 };
const column = nodeSize.width + 52;
const toolColumn = nodeSize.width + 24;
const row = nodeSize.height + 70;

function isFree(document: GraphDocument, spot: Point): boolean {
  return Object.keys(nodesOf(document)).every((id) => {
    const taken = positionOf(document, id);
    return !taken || Math.abs(taken.x - spot.x) >= nodeSize.width || Math.abs(taken.y - spot.y) >= nodeSize.height;
  });
}

function firstFree(document: GraphDocument, start: Point, step: Point): Point {
  let spot = start;
  while (!isFree(document, spot)) spot = { x: spot.x + step.x, y: spot.y + step.y };
  return spot;
}

/** Gives a position to each node that lacks one, and moves no other. */
export function layOut(document: GraphDocument): GraphDocument {
  const ids = Object.keys(nodesOf(document));
  if (ids.every((id) => positionOf(document, id))) return document;

  const edges = edgesOf(document).filter(({ from, to }) => ids.includes(from.node) && ids.includes(to.node));
  const agentOf = new Map(edges.filter((edge) => edge.tool).map(({ from, to }) => [from.node, to.node]));
  const steps = ids.filter((id) => !agentOf.has(id));

  // dagre keeps nodes in plain objects, so it is given indexes and not the author's names.
  const flow = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", ranksep: column - nodeSize.width, nodesep: 30 });
  const centres = steps.map(() => ({ ...nodeSize, x: 0, y: 0 }));
  centres.forEach((centre, i) => flow.setNode(String(i), centre));
  // dagre stacks a node's branches from the last that it is given to the first.
  for (const edge of edges.toReversed()) {
    const [from, to] = [steps.indexOf(edge.from.node), steps.indexOf(edge.to.node)];
    if (from >= 0 && to >= 0 && from !== to) flow.setEdge(String(from), String(to), {});
  }
  if (steps.length > 0) dagre.layout(flow);

  let placed = document;
  const place = (id: string, wanted: Point) => {
    if (!positionOf(placed, id)) placed = moveNode(placed, id, firstFree(placed, wanted, { x: 0, y: row / 2 }));
  };
  steps.forEach((id, i) => place(id, centres[i] ?? { x: 0, y: 0 }));
  for (const [tool, agent] of agentOf) {
    const siblings = [...agentOf.keys()].filter((other) => agentOf.get(other) === agent);
    const { x, y } = positionOf(placed, agent) ?? { x: 0, y: 0 };
    place(tool, { x: x + (siblings.indexOf(tool) - (siblings.length - 1) / 2) * toolColumn, y: y + row });
  }
  return placed;
}

/** A free spot for a new node: beneath an agent if one is given, else at the end of the top row. */
export function spotForNew(document: GraphDocument, agent?: string): Point {
  const above = agent === undefined ? undefined : positionOf(document, agent);
  if (above) return firstFree(document, { x: above.x - toolColumn / 2, y: above.y + row }, { x: toolColumn, y: 0 });
  const positions = Object.keys(nodesOf(document)).flatMap((id) => positionOf(document, id) ?? []);
  const [first] = positions.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return firstFree(document, first ?? { x: 0, y: 0 }, { x: column, y: 0 });
}
