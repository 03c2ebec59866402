// Where nodes go: the flow runs left to right, and tools hang in a row beneath their agent, at any depth.
import dagre from "@dagrejs/dagre";
import { edgesOf, nodesOf, positionOf, type GraphDocument, type Point } from "./document";
import { moveNode, unplace } from "./edits";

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

/** A node, with the tools that hang beneath it. */
interface Branch {
  id: string;
  tools: Branch[];
  /** How many columns and rows it fills. */
  columns: number;
  rows: number;
}

/** A tool that is shared, or in a cycle, hangs beneath the first agent to reach it. `hung` holds those reached. */
function branchOf(document: GraphDocument, id: string, hung: Set<string>): Branch {
  const own = edgesOf(document)
    .filter(({ tool, from, to }) => tool && to.node === id && !hung.has(from.node))
    .map(({ from }) => from.node)
    .filter((tool) => Object.hasOwn(nodesOf(document), tool));
  for (const tool of own) hung.add(tool);
  const tools = own.map((tool) => branchOf(document, tool, hung));
  const columns = tools.reduce((sum, tool) => sum + tool.columns, 0);
  return { id, tools, columns: Math.max(1, columns), rows: 1 + Math.max(0, ...tools.map((tool) => tool.rows)) };
}

/** Places an agent's tools in one level row, each with room for its own. One that joins a row takes a gap in it. */
function hang(document: GraphDocument, { id, tools, columns }: Branch): GraphDocument {
  const above = positionOf(document, id) ?? { x: 0, y: 0 };
  let left = above.x - (columns * toolColumn) / 2;
  const wanted = tools.map((tool) => {
    left += tool.columns * toolColumn;
    return { tool: tool.id, x: left - (tool.columns * toolColumn) / 2 };
  });
  const missing = wanted.filter(({ tool }) => !positionOf(document, tool));
  let y = above.y + row;
  while (missing.length === tools.length && !missing.every(({ x }) => isFree(document, { x, y }))) y += row / 4;
  const placed = missing.reduce(
    (moved, { tool, x }) => moveNode(moved, tool, firstFree(moved, { x, y }, { x: toolColumn / 2, y: 0 })),
    document,
  );
  return tools.reduce(hang, placed);
}

/** Gives a position to each node that lacks one, and moves no other. */
export function layOut(document: GraphDocument): GraphDocument {
  const ids = Object.keys(nodesOf(document));
  if (ids.every((id) => positionOf(document, id))) return document;

  const edges = edgesOf(document).filter(({ from, to }) => ids.includes(from.node) && ids.includes(to.node));
  const steps = ids.filter((id) => !edges.some(({ tool, from }) => tool && from.node === id));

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
  const hung = new Set(steps);
  const branches = steps.map((id, i) => ({ ...branchOf(document, id, hung), at: centres[i] ?? { x: 0, y: 0 } }));
  for (const { id, at } of branches) {
    // A step makes room for the tools of those above it in its column.
    const above = branches.filter((other) => other.at.x === at.x && other.at.y < at.y);
    place(id, { x: at.x, y: above.reduce((y, { rows }) => y + (rows - 1) * row, at.y) });
  }
  placed = branches.reduce(hang, placed);
  // What is left is tools in a cycle, which no step reaches.
  for (const id of ids) place(id, { x: 0, y: row });
  return placed;
}

/** Moves a tool that was just wired, with its own tools, beneath its agent, unless it is lower than that already. */
export function hangBeneath(document: GraphDocument, tool: string, agent: string): GraphDocument {
  const [at, above] = [positionOf(document, tool), positionOf(document, agent)];
  if (!at || !above || at.y >= above.y + nodeSize.height / 2) return document;
  const lift = (rest: GraphDocument, { id, tools }: Branch): GraphDocument => tools.reduce(lift, unplace(rest, id));
  return layOut(lift(document, branchOf(document, tool, new Set([tool, agent]))));
}

/** A free spot for a new node: beneath an agent if one is given, else at the end of the top row. */
export function spotForNew(document: GraphDocument, agent?: string): Point {
  const above = agent === undefined ? undefined : positionOf(document, agent);
  if (above) return firstFree(document, { x: above.x - toolColumn / 2, y: above.y + row }, { x: toolColumn, y: 0 });
  const positions = Object.keys(nodesOf(document)).flatMap((id) => positionOf(document, id) ?? []);
  const [first] = positions.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return firstFree(document, first ?? { x: 0, y: 0 }, { x: column, y: 0 });
}
