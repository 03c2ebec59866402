// Part of a graph on its way through the clipboard. A clipping is a document with only nodes, edges and layout.
import { at, isObject, withPath } from "../json";
import { contentsOf, inScope, outermost, pathOf, scopeOf, type Types } from "./bodies";
import { boxesOf, firstFree, inset, type Box } from "./boxes";
import { nodesOf, positionOf, positionsOf, writeEnd, writtenEdges, type GraphDocument, type Point } from "./document";
import { idsOf, moveNode, numbered } from "./edits";
import { shift } from "./frames";
import { layOut } from "./layout";
import { addNotes, noteId, notesOf } from "./notes";

/** Where a scope's origin is on the canvas. */
export function originOf(document: GraphDocument, owner: string, types: Types): Point {
  const frame = contentsOf({ document, types }).nodes.get(owner);
  if (!frame) return { x: 0, y: 0 };
  const [outer, { x, y } = { x: 0, y: 0 }] = [originOf(document, frame.owner, types), positionOf(document, owner)];
  return { x: outer.x + x + inset.x, y: outer.y + y + inset.y };
}

/** The selected nodes and notes where they are on the canvas, with the edges between them. `taken` lists them. */
export function clip(document: GraphDocument, selection: readonly string[], types: Types) {
  const contents = contentsOf({ document, types });
  // Two bodies may each have a node of one id, and a clipping can hold only one of them.
  const members = [...new Map(outermost(contents, selection).map((member) => [member.id, member])).values()];
  const ids = new Map(members.map(({ path, id }) => [path, id]));
  const edges = contents.edges.flatMap(({ from, to }) => {
    const [source, target] = [ids.get(from.node), ids.get(to.node)];
    return source && target
      ? [{ from: writeEnd({ ...from, node: source }), to: writeEnd({ ...to, node: target }) }]
      : [];
  });
  const inner = members.flatMap(({ path, id }) =>
    Object.entries(positionsOf(document))
      .filter(([key]) => key === path || key.startsWith(`${path}/`))
      .map(([key, position]) => [id + key.slice(path.length), position] as const),
  );
  const notes = [...notesOf(document)].filter(([id]) => selection.includes(id));
  const nodes = Object.fromEntries(members.map(({ id, written }) => [id, written]));
  const clipping = members.reduce(
    (rest: GraphDocument, { id, owner }) => shift(rest, [id], originOf(document, owner, types)),
    { nodes, edges, layout: { nodes: Object.fromEntries(inner) } },
  );
  return {
    clipping: addNotes(
      clipping,
      notes.map(([, note]) => note),
    ),
    taken: [...ids.keys(), ...notes.map(([id]) => id)],
  };
}

const isNode = (value: unknown) => typeof at(value, "type") === "string";

/** Reads a clipping, a whole graph, nodes by their ids, or one bare node. */
export function asClipping(value: unknown): GraphDocument | undefined {
  if (!isObject(value)) return undefined;
  const { nodes, edges, layout, type, settings } = value;
  if (isObject(nodes) && !isNode(nodes)) return { nodes, edges, layout };
  if (typeof type === "string")
    return isObject(settings) ? { nodes: { [type.replace(/.*\./, "")]: value } } : undefined;
  const values = Object.values(value);
  return values.length > 0 && values.every(isNode) ? { nodes: value } : undefined;
}

/** By its path in the clipping, a new id for each node whose own the document has. */
export function idsToChange(document: GraphDocument, clipping: GraphDocument, types: Types): Record<string, string> {
  const present = idsOf(document, types);
  const taken = [...present, ...idsOf(clipping, types)];
  const clashing = [...contentsOf({ document: clipping, types }).nodes.values()].filter(({ id }) =>
    present.includes(id),
  );
  return Object.fromEntries(
    clashing.map(({ path, id }) => {
      const fresh = numbered(id.replace(/_\d+$/, "") || id, [...taken, id.replace(/_\d+$/, "")]);
      taken.push(fresh);
      return [path, fresh];
    }),
  );
}

function around(boxes: readonly Box[]): Box {
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const [right, bottom] = [boxes.map((box) => box.x + box.width), boxes.map((box) => box.y + box.height)];
  return { x, y, width: Math.max(...right) - x, height: Math.max(...bottom) - y };
}

/**
 * Adds a clipping whose ids are all free to a scope, in the first room from a point of the canvas down.
 * With no point it starts from where it was.
 */
export function paste(document: GraphDocument, clipping: GraphDocument, owner: string, types: Types, centre?: Point) {
  const laid = layOut(clipping, types);
  const notes = [...notesOf(laid).values()];
  const ids = Object.keys(nodesOf(laid));
  const box = around([...boxesOf(laid, types), ...notes]);
  const origin = originOf(document, owner, types);
  const wanted = centre && !owner ? { x: centre.x - box.width / 2, y: centre.y - box.height / 2 } : box;
  const start = centre && owner ? { x: 0, y: 0 } : { x: wanted.x - origin.x, y: wanted.y - origin.y };
  const taken = [...boxesOf(scopeOf(document, owner), types), ...(ids.length > 0 ? [] : notesOf(document).values())];
  const spot = firstFree(taken, { ...box, x: start.x, y: start.y }, { x: 0, y: 40 });
  const by = { x: Math.round(spot.x - box.x), y: Math.round(spot.y - box.y) };
  const moved = shift(laid, ids, by);

  const grown = inScope(document, owner, (scope) => {
    const nodes = { ...nodesOf(scope), ...nodesOf(moved) };
    const joined = { ...scope, nodes, edges: [...writtenEdges(scope), ...writtenEdges(moved)] };
    return [...contentsOf({ document: moved, types }).nodes.keys()].reduce(
      (rest, path) => moveNode(rest, path, positionOf(moved, path) ?? spot),
      withPath(joined, ["layout", "nodes"], positionsOf(scope)),
    );
  });
  const placed = notes.map((note) => ({ ...note, x: note.x + by.x + origin.x, y: note.y + by.y + origin.y }));
  return {
    document: addNotes(grown, placed),
    selection: [...ids.map((id) => pathOf(owner, id)), ...notes.map((_, i) => noteId(notesOf(document).size + i))],
  };
}
