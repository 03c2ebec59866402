// Every change to a document. Each is pure, and shares what it does not change.
import { withKey, withPath } from "../json";
import { around, contentsOf, inBody, type Types } from "./bodies";
import {
  edgesOf,
  isValidId,
  nodesOf,
  positionsOf,
  readEdge,
  writeEnd,
  writtenEdges,
  type End,
  type GraphDocument,
  type Point,
} from "./document";

export function idsOf(document: GraphDocument, types: Types): string[] {
  return [...contentsOf({ document, types }).nodes.values()].map(({ id }) => id);
}

/** The stem, or else the stem with the first number that makes it none of those taken. */
export function numbered(stem: string, taken: readonly string[]): string {
  let id = stem;
  for (let n = 2; taken.includes(id); n++) id = `${stem}_${n}`;
  return id;
}

/** An id for a node of that type, which is unused at every depth. */
export function freeId(document: GraphDocument, type: string, types: Types): string {
  return numbered(type.slice(type.lastIndexOf(".") + 1), idsOf(document, types));
}

export function addNode(scope: GraphDocument, id: string, type: string, position: Point): GraphDocument {
  return moveNode(withPath(scope, ["nodes", id], { type }), id, position);
}

export function moveNode(document: GraphDocument, path: string, { x, y }: Point): GraphDocument {
  return withPath(document, ["layout", "nodes", path], { x: Math.round(x), y: Math.round(y) });
}

/** Takes a node's position away, so that it is laid out again. */
export function unplace(document: GraphDocument, path: string): GraphDocument {
  return withPath(document, ["layout", "nodes", path], undefined);
}

/** Sets a node's label or settings; undefined removes the key. */
export function setOnNode(document: GraphDocument, path: string, key: "label" | "settings", value: unknown) {
  return around(document, path, (scope, id) => withPath(scope, ["nodes", id, key], value));
}

function isAtOrUnder(path: string, node: string): boolean {
  return path === node || path.startsWith(`${node}/`);
}

/** Removes nodes by path and edges by id. A node takes its edges, its body and their positions with it. */
export function remove(scope: GraphDocument, ids: readonly string[]): GraphDocument {
  const edges = writtenEdges(scope).filter((written) => {
    const { id, from, to } = readEdge(written);
    return ![id, from.node, to.node].some((part) => ids.includes(part));
  });
  const unwired = edges.length < writtenEdges(scope).length ? withKey(scope, "edges", edges) : scope;
  return Object.keys(nodesOf(scope)).reduce((rest, node) => {
    if (ids.includes(node)) {
      const placed = Object.keys(positionsOf(rest)).filter((path) => isAtOrUnder(path, node));
      return placed.reduce(unplace, withPath(rest, ["nodes", node], undefined));
    }
    const inner = ids.filter((id) => isAtOrUnder(id, node)).map((id) => id.slice(node.length + 1));
    return inner.length > 0 ? inBody(rest, node, (body) => remove(body, inner)) : rest;
  }, unwired);
}

/** Why a node cannot take that id, if it cannot. */
export function idRefusal(document: GraphDocument, id: string, types: Types): string | undefined {
  if (!isValidId(id)) return "An id is made of letters, digits and _, and does not start with a digit.";
  if (idsOf(document, types).includes(id)) return `Another node is named ${id}.`;
  return undefined;
}

/** Moves what is filed under a node's path, and under the paths of its body, to another path. */
export function refile<T>(byPath: Readonly<Record<string, T>>, from: string, to: string): Record<string, T> {
  return Object.fromEntries(
    Object.entries(byPath).map(([path, value]) => [
      isAtOrUnder(path, from) ? to + path.slice(from.length) : path,
      value,
    ]),
  );
}

export function addEdge(scope: GraphDocument, from: End, to: End): GraphDocument {
  const written = { from: writeEnd(from), to: writeEnd(to) };
  const { id } = readEdge(written);
  if (edgesOf(scope).some((edge) => edge.id === id)) return scope;
  return { ...scope, edges: [...writtenEdges(scope), written] };
}

/** Gives one setting of a node a value. */
export function setSetting(document: GraphDocument, path: string, setting: string, value: unknown): GraphDocument {
  return around(document, path, (scope, id) => withPath(scope, ["nodes", id, "settings", setting], value));
}
