// React Flow's handles, and the ports of the document that they stand for.
import type { Outline } from "../api/contract";
import { errorPort, toolsPort, type Edge, type End } from "../document/document";

export const inHandle = "in";
export const toolsHandle = "tools";
export const asToolHandle = "as-tool";
const out = "out:";

// React Flow puts a handle's id in a selector, and a port's name is the author's.
export function outHandle(port: string): string {
  return out + encodeURIComponent(port);
}

export function handlesOf(edge: Edge) {
  return edge.tool
    ? { sourceHandle: asToolHandle, targetHandle: toolsHandle }
    : { sourceHandle: outHandle(edge.from.port), targetHandle: inHandle };
}

export interface Wiring {
  source: string;
  target: string;
  sourceHandle?: string | null;
  targetHandle?: string | null;
}

/** The ends of the edge that a wiring would add, or undefined if its two handles do not fit. */
export function endsOf({ source, target, sourceHandle, targetHandle }: Wiring): [End, End] | undefined {
  const tool = targetHandle === toolsHandle;
  if (source === target || tool !== (sourceHandle === asToolHandle)) return undefined;
  const port = tool ? "" : decodeURIComponent(sourceHandle?.slice(out.length) ?? "");
  return [
    { node: source, port },
    { node: target, port: tool ? toolsPort : "" },
  ];
}

/** Why nodes with these two owners cannot be wired, if they cannot. */
export function crossingRefusal(one: string, other: string): string | undefined {
  if (one === other) return undefined;
  const frame = one.length > other.length ? one : other;
  return `An edge cannot cross the border of the frame “${frame}”. Wire the frame itself: its nodes can read all that is upstream of it, and its Result carries their work out.`;
}

export interface Ports {
  in: boolean;
  /** Outgoing ports, error last. */
  out: string[];
  tools: boolean;
  asTool: boolean;
}

/**
 * The ports to draw. A node is a step or a tool, so its first edge hides the other kind of port.
 * A port that an edge uses is always drawn, even a wrong one, so that the edge can be deleted.
 */
export function portsOf(id: string, outline: Outline | undefined, edges: readonly Edge[]): Ports {
  const leaving = edges.filter((edge) => edge.from.node === id);
  const arriving = edges.filter((edge) => edge.to.node === id);
  const isTool = leaving.some((edge) => edge.tool);
  const flowsIn = arriving.some((edge) => !edge.tool);
  const used = leaving.filter((edge) => !edge.tool).map((edge) => edge.from.port);
  const ports = [...new Set([...(isTool ? [] : (outline?.ports ?? [])), ...used])];
  return {
    in: flowsIn || (!isTool && outline?.entry === false),
    out: ports.toSorted((a, b) => Number(a === errorPort) - Number(b === errorPort)),
    tools: Boolean(outline?.takes_tools) || arriving.some((edge) => edge.tool),
    asTool: isTool || (Boolean(outline?.can_be_tool) && !flowsIn && used.length === 0),
  };
}
