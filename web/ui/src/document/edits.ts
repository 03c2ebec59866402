// Every change to a document. Each is pure, and shares what it does not change.
import { at, isObject, renameKey, withKey } from "../json";
import {
  edgesOf,
  isValidId,
  nodesOf,
  readEdge,
  writeEnd,
  writtenEdges,
  type End,
  type GraphDocument,
  type Point,
} from "./document";

function withPath(value: unknown, [key, ...rest]: [string, ...string[]], leaf: unknown): GraphDocument {
  const [next, ...deeper] = rest;
  return withKey(value, key, next === undefined ? leaf : withPath(at(value, key), [next, ...deeper], leaf));
}

/** An unused id for a node of that type. */
export function freeId(document: GraphDocument, type: string): string {
  const stem = type.slice(type.lastIndexOf(".") + 1);
  let id = stem;
  for (let n = 2; Object.hasOwn(nodesOf(document), id); n++) id = `${stem}_${n}`;
  return id;
}

export function addNode(document: GraphDocument, id: string, type: string, position: Point): GraphDocument {
  return moveNode(withPath(document, ["nodes", id], { type }), id, position);
}

export function moveNode(document: GraphDocument, id: string, { x, y }: Point): GraphDocument {
  return withPath(document, ["layout", "nodes", id], { x: Math.round(x), y: Math.round(y) });
}

/** Takes a node's position away, so that it is laid out again. */
export function unplace(document: GraphDocument, id: string): GraphDocument {
  return withPath(document, ["layout", "nodes", id], undefined);
}

/** Sets a node's label or settings; undefined removes the key. */
export function setOnNode(document: GraphDocument, id: string, key: "label" | "settings", value: unknown) {
  return withPath(document, ["nodes", id, key], value);
}

/** Removes nodes and edges by id. A node takes its edges and its position with it. */
export function remove(document: GraphDocument, ids: readonly string[]): GraphDocument {
  const edges = writtenEdges(document).filter((written) => {
    const { id, from, to } = readEdge(written);
    return ![id, from.node, to.node].some((part) => ids.includes(part));
  });
  return ids
    .filter((id) => Object.hasOwn(nodesOf(document), id))
    .reduce((rest, id) => unplace(withPath(rest, ["nodes", id], undefined), id), withKey(document, "edges", edges));
}

/** Why a node cannot take that id, if it cannot. */
export function idRefusal(document: GraphDocument, id: string): string | undefined {
  if (!isValidId(id)) return "An id is made of letters, digits and _, and does not start with a digit.";
  if (Object.hasOwn(nodesOf(document), id)) return `Another node is named ${id}.`;
  return undefined;
}

/** Renames a node along with its edges and its position. Expressions stay as written. */
export function renameNode(document: GraphDocument, from: string, to: string): GraphDocument {
  const edges = writtenEdges(document).map((written) => {
    const edge = readEdge(written);
    return (["from", "to"] as const)
      .filter((side) => edge[side].node === from)
      .reduce((changed, side) => withKey(changed, side, writeEnd({ ...edge[side], node: to })), written);
  });
  const renamed = { ...document, nodes: renameKey(nodesOf(document), from, to), edges };
  const positions = at(document, "layout", "nodes");
  return isObject(positions) ? withPath(renamed, ["layout", "nodes"], renameKey(positions, from, to)) : renamed;
}

export function addEdge(document: GraphDocument, from: End, to: End): GraphDocument {
  const written = { from: writeEnd(from), to: writeEnd(to) };
  const { id } = readEdge(written);
  if (edgesOf(document).some((edge) => edge.id === id)) return document;
  return { ...document, edges: [...writtenEdges(document), written] };
}
