// How often a run has gone along each edge, over all its items and calls.
import type { RunEvent } from "../api/contract";
import { errorPort, type Edge } from "../document/document";
import { asText, at, own } from "../json";
import { drawnPath } from "./repeats";

export type Passes = Readonly<Record<string, number>>;

const leavesKey = (node: string, port: string) => `port\n${node}\n${port}`;

/** With no agent, the calls of all agents. */
export const callsKey = (tool: string, agent = "") => `call\n${tool}\n${agent}`;

export function edgeKey({ from, to, tool }: Edge): string {
  return tool ? callsKey(from.node, to.node) : leavesKey(from.node, from.port);
}

function keysOf({ type, node = "", data }: RunEvent): string[] {
  switch (type) {
    case "node.finished":
      return [leavesKey(drawnPath(node), asText(at(data, "port")))];
    case "node.failed":
      return [leavesKey(drawnPath(node), errorPort)];
    case "tool.started":
      return [callsKey(drawnPath(node)), callsKey(drawnPath(node), drawnPath(asText(at(data, "agent"))))];
    default:
      return [];
  }
}

export function withPasses(known: Passes, events: readonly RunEvent[]): Passes {
  const keys = events.flatMap(keysOf);
  if (keys.length === 0) return known;
  const passes = { ...known };
  for (const key of keys) passes[key] = (own(passes, key) ?? 0) + 1;
  return passes;
}
