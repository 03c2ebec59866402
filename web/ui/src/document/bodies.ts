// Nodes within nodes. A body is read and edited as a document of its own, so every edit works at any depth.
// A node's path, such as each/helper, is its key in the report and in layout, where it is relative to its frame.
import type { NodeType } from "../api/contract";
import { at, isObject, own, withPath } from "../json";
import { edgesOf, nodesOf, positionsOf, typeOf, type Edge, type GraphDocument } from "./document";

export type Types = readonly Pick<NodeType, "name" | "form">[];

/** Its type says so, as its outline will once it is checked. An HTTP request's body is no such thing. */
export function hasBody(scope: GraphDocument, id: string, types: Types): boolean {
  const type = types.find(({ name }) => name === typeOf(scope, id));
  return own(type?.form.properties, "body")?.["x-kind"] === "body";
}

/** The owner of the outermost nodes is "". */
export function pathOf(owner: string, id: string): string {
  return owner ? `${owner}/${id}` : id;
}

export function bodyOf(scope: GraphDocument, id: string): GraphDocument {
  const written = at(scope, "nodes", id, "settings", "body");
  const positions = Object.entries(positionsOf(scope))
    .filter(([path]) => path.startsWith(`${id}/`))
    .map(([path, position]) => [path.slice(id.length + 1), position] as const);
  return { nodes: at(written, "nodes"), edges: at(written, "edges"), layout: { nodes: Object.fromEntries(positions) } };
}

type Change = (scope: GraphDocument) => GraphDocument;

export function inBody(scope: GraphDocument, id: string, change: Change): GraphDocument {
  const before = bodyOf(scope, id);
  const after = change(before);
  const changed = ["nodes", "edges"]
    .filter((key) => after[key] !== before[key])
    .reduce((rest, key) => withPath(rest, ["nodes", id, "settings", "body", key], after[key]), scope);
  if (after.layout === before.layout) return changed;
  const positions = [
    ...Object.entries(positionsOf(scope)).filter(([path]) => !path.startsWith(`${id}/`)),
    ...Object.entries(positionsOf(after)).map(([path, position]) => [pathOf(id, path), position] as const),
  ];
  return withPath(changed, ["layout", "nodes"], Object.fromEntries(positions));
}

/** A path's first id, and the rest. A draft's id may hold a slash, though the check refuses it. */
function split(scope: GraphDocument, path: string): [id: string, rest: string] {
  const slash = Object.hasOwn(nodesOf(scope), path) ? -1 : path.indexOf("/");
  return slash < 0 ? [path, ""] : [path.slice(0, slash), path.slice(slash + 1)];
}

/** The body of the node at a path, or for "" the document. */
export function scopeOf(document: GraphDocument, owner: string): GraphDocument {
  const [id, rest] = split(document, owner);
  return owner ? scopeOf(bodyOf(document, id), rest) : document;
}

export function inScope(document: GraphDocument, owner: string, change: Change): GraphDocument {
  const [id, rest] = split(document, owner);
  return owner ? inBody(document, id, (body) => inScope(body, rest, change)) : change(document);
}

/** Edits the scope that holds the node at a path. */
export function around(
  document: GraphDocument,
  path: string,
  change: (scope: GraphDocument, id: string) => GraphDocument,
): GraphDocument {
  const [id, rest] = split(document, path);
  return rest ? inBody(document, id, (body) => around(body, rest, change)) : change(document, id);
}

export interface Member {
  path: string;
  id: string;
  owner: string;
  type: string;
  /** It has a body. */
  frame: boolean;
  written: unknown;
}

/** All that a document holds, at every depth. */
export interface Contents {
  /** By path, each frame before its nodes. */
  nodes: ReadonlyMap<string, Member>;
  /** Their ids start with their owner's path, and their ends are paths. */
  edges: readonly Edge[];
  /** By a node's path, the edges that leave it or reach it. */
  edgesAt: ReadonlyMap<string, readonly Edge[]>;
  /** The frames that hold a node. */
  owners: ReadonlySet<string>;
}

const known = new WeakMap<GraphDocument, Contents & { types: Types }>();

export function contentsOf({ document, types }: { document: GraphDocument; types: Types }): Contents {
  const found = known.get(document);
  if (found?.types === types) return found;
  const nodes = new Map<string, Member>();
  const edges: Edge[] = [];
  function gather(scope: GraphDocument, owner: string) {
    edges.push(...edgesOf(scope).map((edge) => (owner ? within(owner, edge) : edge)));
    for (const [id, written] of Object.entries(nodesOf(scope))) {
      const [path, frame] = [pathOf(owner, id), hasBody(scope, id, types)];
      nodes.set(path, { path, id, owner, type: typeOf(scope, id), frame, written });
      if (frame) gather(bodyOf(scope, id), path);
    }
  }
  gather(document, "");
  const edgesAt = new Map<string, Edge[]>();
  for (const edge of edges) {
    for (const node of new Set([edge.from.node, edge.to.node])) edgesAt.set(node, [...(edgesAt.get(node) ?? []), edge]);
  }
  const contents = { nodes, edges, edgesAt, owners: new Set([...nodes.values()].map(({ owner }) => owner)), types };
  known.set(document, contents);
  return contents;
}

function within(owner: string, { id, from, to, tool }: Edge): Edge {
  return {
    id: pathOf(owner, id),
    from: { ...from, node: pathOf(owner, from.node) },
    to: { ...to, node: pathOf(owner, to.node) },
    tool,
  };
}

/** The nodes among these paths, less those whose frame is among them too. */
export function outermost({ nodes }: Contents, paths: readonly string[]): Member[] {
  const chosen = new Set(paths);
  const isHeld = (owner: string): boolean =>
    owner !== "" && (chosen.has(owner) || isHeld(nodes.get(owner)?.owner ?? ""));
  return [...nodes.values()].filter(({ path, owner }) => chosen.has(path) && !isHeld(owner));
}

/** All that edges of one kind lead to from a node, and the node itself. */
export function reachOf({ edgesAt }: Contents, path: string, tool: boolean): Set<string> {
  const reached = new Set([path]);
  for (const node of reached) {
    for (const edge of edgesAt.get(node) ?? [])
      if (edge.tool === tool && edge.from.node === node) reached.add(edge.to.node);
  }
  return reached;
}

/** A node as written, less the nodes of its body. */
export function ownPart({ written, frame }: Member): unknown {
  return frame && isObject(written) ? withPath(written, ["settings", "body"], undefined) : written;
}
