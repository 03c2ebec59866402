// Reading a graph's document. A draft may have any shape, so each reader passes
// over what it cannot use, and edits leave that in place for the server to report.
import { asText, at, isList, isObject, type JsonObject } from "../json";

export type GraphDocument = JsonObject;

export interface Point {
  x: number;
  y: number;
}

/** One end of an edge. The normal port is "". */
export interface End {
  node: string;
  port: string;
}

export interface Edge {
  id: string;
  from: End;
  to: End;
  /** It offers its source to an agent as a tool. */
  tool: boolean;
}

export const toolsPort = "tools";
export const errorPort = "error";

export function emptyDocument(name: string): GraphDocument {
  return { version: 1, name, nodes: {}, edges: [] };
}

export function asDocument(value: unknown): GraphDocument {
  return isObject(value) ? value : {};
}

export function nodesOf(document: GraphDocument): JsonObject {
  return isObject(document.nodes) ? document.nodes : {};
}

export function typeOf(document: GraphDocument, id: string): string {
  return asText(at(document, "nodes", id, "type"));
}

export function positionsOf(document: GraphDocument): JsonObject {
  const positions = at(document, "layout", "nodes");
  return isObject(positions) ? positions : {};
}

export function positionOf(document: GraphDocument, path: string): Point | undefined {
  const position = at(document, "layout", "nodes", path);
  const [x, y] = [at(position, "x"), at(position, "y")];
  return typeof x === "number" && typeof y === "number" ? { x, y } : undefined;
}

export function readEnd(written: unknown): End {
  const [node = "", ...port] = asText(written).split(".");
  return { node, port: port.join(".") };
}

export function writeEnd({ node, port }: End): string {
  return port ? `${node}.${port}` : node;
}

export function readEdge(written: unknown): Edge {
  const [from, to] = [readEnd(at(written, "from")), readEnd(at(written, "to"))];
  return { id: `${writeEnd(from)} → ${writeEnd(to)}`, from, to, tool: to.port === toolsPort };
}

const noEdges: readonly unknown[] = [];

export function writtenEdges(document: GraphDocument): readonly unknown[] {
  return isList(document.edges) ? document.edges : noEdges;
}

const read = new WeakMap<readonly unknown[], readonly Edge[]>();

/** Each distinct edge. The list keeps its identity until an edge changes. */
export function edgesOf(document: GraphDocument): readonly Edge[] {
  const written = writtenEdges(document);
  const edges = read.get(written) ?? [...new Map(written.map(readEdge).map((edge) => [edge.id, edge])).values()];
  read.set(written, edges);
  return edges;
}

/** An id is a name in expressions, in any script. */
export function isValidId(id: string): boolean {
  return /^[\p{L}_][\p{L}\p{M}\p{Nd}_]*$/u.test(id);
}
