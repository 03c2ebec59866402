// Where nodes go: the flow runs left to right, and tools hang in a row beneath their agent, at any depth.
// A body is laid out first, and its frame then takes the room that it needs.
import dagre from "@dagrejs/dagre";
import { withPath } from "../json";
import { hasBody, inBody, type Types } from "./bodies";
import { boxesOf, firstFree, nodeSize, overlap, sizeOf, type Size } from "./boxes";
import { edgesOf, nodesOf, positionOf, type GraphDocument, type Point } from "./document";
import { moveNode, unplace } from "./edits";
import { enclose } from "./frames";
import { wrap } from "./wrap";

export const gap = 52;
const toolColumn = nodeSize.width + 24;
export const row = nodeSize.height + 70;

/** A node, with the tools that hang beneath it. */
interface Branch {
  id: string;
  tools: Branch[];
  /** How many columns and rows it fills. */
  columns: number;
  rows: number;
}

/** A tool that is shared, or in a cycle, hangs beneath the first agent to reach it. `hung` holds those reached. */
function branchOf(scope: GraphDocument, id: string, hung: Set<string>): Branch {
  const own = edgesOf(scope)
    .filter(({ tool, from, to }) => tool && to.node === id && !hung.has(from.node))
    .map(({ from }) => from.node)
    .filter((tool) => Object.hasOwn(nodesOf(scope), tool));
  for (const tool of own) hung.add(tool);
  const tools = own.map((tool) => branchOf(scope, tool, hung));
  const columns = tools.reduce((sum, tool) => sum + tool.columns, 0);
  return { id, tools, columns: Math.max(1, columns), rows: 1 + Math.max(0, ...tools.map((tool) => tool.rows)) };
}

/** Gives a node that has no position the first free one, in steps from the one that is wanted. */
function place(scope: GraphDocument, id: string, wanted: Point, step: Point, types: Types): GraphDocument {
  if (positionOf(scope, id)) return scope;
  return moveNode(scope, id, firstFree(boxesOf(scope, types), { ...wanted, ...sizeOf(scope, id, types) }, step));
}

/**
 * Places an agent's tools in one level row, each with room for its own. One that joins a row takes a gap in it.
 * The row is centred, unless it is `flush` with the agent's left side.
 */
function hang(scope: GraphDocument, { id, tools, columns }: Branch, types: Types, flush = false): GraphDocument {
  const above = positionOf(scope, id) ?? { x: 0, y: 0 };
  let left = above.x - ((flush ? 1 : columns) * toolColumn) / 2;
  const wanted = tools.map((tool) => {
    left += tool.columns * toolColumn;
    return { tool: tool.id, x: left - (tool.columns * toolColumn) / 2 };
  });
  const missing = wanted.filter(({ tool }) => !positionOf(scope, tool));
  const taken = boxesOf(scope, types);
  const blocked = (y: number) => missing.some(({ x }) => taken.some((box) => overlap(box, { x, y, ...nodeSize })));
  let y = above.y + row;
  while (missing.length === tools.length && blocked(y)) y += row / 4;
  const step = { x: toolColumn / 2, y: 0 };
  const placed = missing.reduce((moved, { tool, x }) => place(moved, tool, { x, y }, step, types), scope);
  return tools.reduce((moved, tool) => hang(moved, tool, types), placed);
}

/** The centres of the steps' headers. Every step counts as one node high, so that a frame's wires are level too. */
function flowOf(scope: GraphDocument, steps: readonly string[], types: Types) {
  // dagre keeps nodes in plain objects, so it is given indexes and not the author's names.
  const flow = new dagre.graphlib.Graph().setGraph({ rankdir: "LR", ranksep: gap, nodesep: 30 });
  const centres = steps.map((id) => ({ ...sizeOf(scope, id, types), height: nodeSize.height, x: 0, y: 0 }));
  centres.forEach((centre, i) => flow.setNode(String(i), centre));
  // dagre stacks a node's branches from the last that it is given to the first.
  for (const edge of edgesOf(scope).toReversed()) {
    const [from, to] = [steps.indexOf(edge.from.node), steps.indexOf(edge.to.node)];
    if (from >= 0 && to >= 0 && from !== to) flow.setEdge(String(from), String(to), {});
  }
  if (steps.length > 0) dagre.layout(flow);
  return centres;
}

/** Gives a position to each node that lacks one, and moves no other. */
export function layOut(document: GraphDocument, types: Types): GraphDocument {
  const ids = Object.keys(nodesOf(document));
  let placed = document;
  for (const id of ids.filter((frame) => hasBody(document, frame, types))) {
    placed = inBody(placed, id, (body) => layOut(body, types));
    placed = enclose(placed, id, types);
  }
  if (ids.every((id) => positionOf(placed, id))) return placed;

  const offered = edgesOf(placed).filter(({ tool, to }) => tool && ids.includes(to.node));
  const steps = ids.filter((id) => !offered.some(({ from }) => from.node === id));
  const centres = flowOf(placed, steps, types);
  const hung = new Set(steps);
  const branches = steps.map((id, i) => {
    const branch = branchOf(placed, id, hung);
    const depth = (branch.rows - 1) * row + sizeOf(placed, id, types).height - nodeSize.height;
    return { ...branch, depth, at: centres[i] ?? { x: 0, y: 0, ...nodeSize } };
  });
  const down = { x: 0, y: row / 2 };
  const wanted = branches.map((branch) => {
    const column = branches.filter(({ at }) => at.x === branch.at.x);
    const above = column.filter(({ at }) => at.y < branch.at.y);
    const x = branch.at.x - Math.max(...column.map(({ at }) => at.width)) / 2;
    // A step makes room for the tools and the bodies of those above it in its column, and is placed after those tools.
    const y = above.reduce((sum, { depth }) => sum + depth, branch.at.y - nodeSize.height / 2);
    // The wire to a step below it comes down the gap on its left, which its tools must leave free.
    const flush = column.some(({ at }) => at.y > branch.at.y);
    return { branch, x, y, flush, tier: above.filter(({ rows }) => rows > 1).length };
  });
  for (const tier of new Set(wanted.map((step) => step.tier).sort((a, b) => a - b))) {
    const level = wanted.filter((step) => step.tier === tier);
    for (const { branch, x, y } of level) placed = place(placed, branch.id, { x, y }, down, types);
    for (const { branch, flush } of level) placed = hang(placed, branch, types, flush);
  }
  // What is left is tools in a cycle, which no step reaches.
  for (const id of ids) placed = place(placed, id, { x: 0, y: row }, down, types);
  return ids.some((id) => positionOf(document, id)) ? placed : wrap(placed, types);
}

/** Lays every node out anew. Notes stay where they are. */
export function tidy(document: GraphDocument, types: Types): GraphDocument {
  return layOut(withPath(document, ["layout", "nodes"], undefined), types);
}

/** Moves a tool that was just wired, with its own tools, beneath its agent, unless it is lower than that already. */
export function hangBeneath(scope: GraphDocument, tool: string, agent: string, types: Types): GraphDocument {
  const [at, above] = [positionOf(scope, tool), positionOf(scope, agent)];
  if (!at || !above || at.y >= above.y + nodeSize.height / 2) return scope;
  const lift = (rest: GraphDocument, { id, tools }: Branch): GraphDocument => tools.reduce(lift, unplace(rest, id));
  return layOut(lift(scope, branchOf(scope, tool, new Set([tool, agent]))), types);
}

/** That spot if it is free, or else the first to its right, past whatever is in the way. */
export function spotFrom(scope: GraphDocument, wanted: Point, types: Types, size: Size = nodeSize): Point {
  const blocking = boxesOf(scope, types).find((box) => overlap(box, { ...wanted, ...size }));
  return blocking ? spotFrom(scope, { x: blocking.x + blocking.width + gap, y: blocking.y }, types, size) : wanted;
}

/** A free spot for a new node: beneath an agent if one is given, else at the end of the top row. */
export function spotForNew(scope: GraphDocument, types: Types, agent?: string): Point {
  const taken = boxesOf(scope, types);
  const above = taken.find(({ id }) => id === agent);
  if (above) {
    return firstFree(taken, { x: above.x - toolColumn / 2, y: above.y + row, ...nodeSize }, { x: toolColumn, y: 0 });
  }
  const [{ x, y } = { x: 0, y: 0 }] = taken.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return spotFrom(scope, { x, y }, types);
}
