// A node in a body runs once for each item: each/helper on the canvas is each[0]/helper, each[1]/helper… in the run.
import type { NodeError, NodeState, Run, RunEvent } from "../api/contract";
import type { Tally } from "../canvas/scene";
import { errorPort } from "../document/document";
import { asText, at } from "../json";

/** The path that a run's node has on the canvas. */
export function drawnPath(path: string): string {
  return path.replace(/\[\d+\]/g, "");
}

/** The innermost item or turn that a path is in, or "". */
export function itemOf(path: string): string {
  return path.slice(0, path.lastIndexOf("]") + 1);
}

/** Where a frame's own items are filed, beside the nodes. */
export function itemsKey(frame: string): string {
  return `${frame}[]`;
}

/**
 * How each repeated node and each item ended: by the path on the canvas, then by the path in the run.
 * The run object leaves most finished items out, so these come from the journal.
 */
export type Ends = ReadonlyMap<string, ReadonlyMap<string, NodeState>>;

const endings = new Set([
  "node.finished",
  "node.failed",
  "node.skipped",
  "tool.finished",
  "item.finished",
  "item.failed",
]);

function endOf({ type, data }: RunEvent): NodeState {
  const error = at(data, "error") as NodeError | undefined;
  const owner = asText(at(data, "owner"));
  const status = type === "node.skipped" ? "skipped" : error ? "failed" : owner ? "superseded" : "succeeded";
  return { status, error, owner, port: asText(at(data, "port")), result: at(data, "result") };
}

/** The path of an event's item, or else of its node. */
export function subjectOf({ type, node, data }: RunEvent): string | undefined {
  return node && type.startsWith("item.") ? `${node}[${asText(at(data, "index"))}]` : node;
}

export function withEnds(known: Ends, events: readonly RunEvent[]): Ends {
  const grown = new Map<string, Map<string, NodeState>>();
  for (const event of events) {
    const path = subjectOf(event) ?? "";
    if (!endings.has(event.type) || !path.includes("[")) continue;
    const key = path.endsWith("]") ? itemsKey(drawnPath(path)) : drawnPath(path);
    grown.set(key, (grown.get(key) ?? new Map(known.get(key))).set(path, endOf(event)));
  }
  return grown.size > 0 ? new Map([...known, ...grown]) : known;
}

/** Every time that each repeated node has run, or is running. */
export function repeatsOf(run: Run, ends: Ends): Ends {
  const shown = new Map<string, Map<string, NodeState>>();
  for (const [path, state] of Object.entries(run.nodes)) {
    const key = drawnPath(path);
    if (key !== path) shown.set(key, (shown.get(key) ?? new Map(ends.get(key))).set(path, state));
  }
  return new Map([...ends, ...shown]);
}

const pressing = ["waiting", "running", "failed", "cancelled", "succeeded", "superseded", "skipped"] as const;

export function tallyOf(states: Iterable<NodeState>): Tally {
  const counts = new Map(pressing.map((status) => [status, 0]));
  const ports = new Set<string>();
  for (const { status, port = "" } of states) {
    counts.set(status, (counts.get(status) ?? 0) + 1);
    if (status === "failed") ports.add(errorPort);
    if (status === "succeeded" || status === "superseded") ports.add(port);
  }
  return { counts: [...counts].filter(([, count]) => count > 0), ports: [...ports] };
}

/** Whether what waits at a path of the canvas, or for "" in the whole run, waits for a time and for no person. */
export function waitsForTime({ wakes_at, pending }: Run, path: string): boolean {
  return Boolean(wakes_at) && !pending.some(({ node }) => !path || `${drawnPath(node)}/`.startsWith(`${path}/`));
}
