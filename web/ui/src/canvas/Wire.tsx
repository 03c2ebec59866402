import { BaseEdge, getBezierPath, type Edge as FlowEdge, type EdgeProps } from "@xyflow/react";
import type { Run } from "../api/contract";
import { errorPort, type Edge } from "../document/document";
import { own } from "../json";
import { useScene } from "./scene";

export type WireEdge = FlowEdge<{ edge: Edge }, "wire">;

/** Whether the run has gone along the edge. */
function travelled(run: Run, { from, tool }: Edge): boolean {
  const source = own(run.nodes, from.node);
  if (!source || tool) return Boolean(source) && source?.status !== "skipped";
  if (source.status === "failed") return from.port === errorPort;
  return (source.status === "succeeded" || source.status === "superseded") && (source.port ?? "") === from.port;
}

export function Wire({ data, ...ends }: EdgeProps<WireEdge>) {
  const edge = data?.edge;
  const progress = useScene(({ run }) => (run && edge ? (travelled(run, edge) ? "live" : "idle") : ""));
  const kind = edge?.tool ? "tool" : edge?.from.port === errorPort ? "error" : "flow";
  const [path] = getBezierPath(ends);
  return <BaseEdge path={path} className={`wire wire-${kind} ${progress}`} />;
}
