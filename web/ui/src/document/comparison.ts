// How one document became another, for drawing both at once.
import { at, isList, isObject, same, withPath } from "../json";
import { contentsOf, inScope, ownPart, scopeOf, type Types } from "./bodies";
import { boxesOf, firstFree, sizeOf } from "./boxes";
import { edgesOf, positionOf, type GraphDocument } from "./document";
import { addEdge, moveNode } from "./edits";
import { fitFrames } from "./frames";
import { layOut } from "./layout";

export type Change = "added" | "removed" | "changed";

export interface SettingChange {
  /** Such as judge.criteria[0].name. */
  field: string;
  before: unknown;
  after: unknown;
}

function changedValues(before: unknown, after: unknown, field: string): SettingChange[] {
  if (same(before, after)) return [];
  if (isList(before) && isList(after) && before.length === after.length) {
    return before.flatMap((item, i) => changedValues(item, after[i], `${field}[${i}]`));
  }
  const [a, b] = [before ?? {}, after ?? {}];
  const keys = isObject(a) && isObject(b) ? [...new Set([...Object.keys(b), ...Object.keys(a)])] : [];
  if (keys.length === 0) return [{ field, before, after }];
  return keys.flatMap((key) => changedValues(at(a, key), at(b, key), field ? `${field}.${key}` : key));
}

function changedSettings(before: unknown, after: unknown): SettingChange[] {
  return [
    ...["type", "label"].flatMap((key) => changedValues(at(before, key), at(after, key), key)),
    ...changedValues(at(before, "settings") ?? {}, at(after, "settings") ?? {}, ""),
  ];
}

export interface Comparison {
  /** The later document, and with it the nodes and edges that only the earlier has. */
  document: GraphDocument;
  /** By a node's path or an edge's id. */
  changes: ReadonlyMap<string, Change>;
  /** By a node's path, or under "" for the graph itself. */
  settings: ReadonlyMap<string, readonly SettingChange[]>;
}

export function compare(earlier: GraphDocument, later: GraphDocument, types: Types): Comparison {
  const [before, after] = [layOut(earlier, types), layOut(later, types)];
  const [was, is] = [contentsOf({ document: before, types }), contentsOf({ document: after, types })];
  const changes = new Map<string, Change>();
  const settings = new Map([["", changedValues(before.description, after.description, "description")]]);
  for (const path of new Set([...is.nodes.keys(), ...was.nodes.keys()])) {
    const [old, now] = [was.nodes.get(path), is.nodes.get(path)];
    const changed = changedSettings(old && ownPart(old), now && ownPart(now));
    if (changed.length === 0 && old && now) continue;
    changes.set(path, old && now ? "changed" : now ? "added" : "removed");
    settings.set(path, changed);
  }
  const [wasWired, isWired] = [new Set(was.edges.map(({ id }) => id)), new Set(is.edges.map(({ id }) => id))];
  for (const id of isWired) if (!wasWired.has(id)) changes.set(id, "added");
  for (const id of wasWired) if (!isWired.has(id)) changes.set(id, "removed");

  let document = after;
  for (const { path, id, owner, written } of was.nodes.values()) {
    if (contentsOf({ document, types }).nodes.has(path) || (owner && is.nodes.get(owner)?.frame === false)) continue;
    const box = { x: 0, y: 0, ...positionOf(before, path), ...sizeOf(scopeOf(before, owner), id, types) };
    document = inScope(document, owner, (scope) =>
      moveNode(withPath(scope, ["nodes", id], written), id, firstFree(boxesOf(scope, types), box, { x: 0, y: 40 })),
    );
  }
  for (const owner of [...was.owners].filter((path) => !path || is.nodes.get(path)?.frame)) {
    const edges = edgesOf(scopeOf(before, owner));
    document = inScope(document, owner, (scope) =>
      edges.reduce((rest, { from, to }) => addEdge(rest, from, to), scope),
    );
  }
  return { document: fitFrames(after, layOut(document, types), types), changes, settings };
}
