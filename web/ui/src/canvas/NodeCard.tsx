import type { NodeProps } from "@xyflow/react";
import { memo } from "react";
import { own } from "../json";
import { NodeCases, NodeLabel, NodeOwnership, NodeProblems, NodeSummary } from "./NodeNotes";
import { NodeProgress } from "./NodeProgress";
import { NodeTitle } from "./NodeTitle";
import { Ports } from "./Ports";
import { useScene, type Scene } from "./scene";

/** Draws a node of any type. It reads only its own slice of the scene. */
export const NodeCard = memo(function NodeCard({ id: path, isConnectable }: NodeProps) {
  const status = useScene((scene) => statusAt(scene, path));
  return (
    <div className="node" data-status={status}>
      <NodeTitle path={path} />
      <NodeLabel path={path} />
      <NodeSummary path={path} />
      {status ? <NodeProgress path={path} /> : <NodeProblems path={path} />}
      <NodeCases path={path} />
      {(!status || status === "idle") && <NodeOwnership path={path} />}
      <Ports path={path} connectable={isConnectable} />
    </div>
  );
}, sameNode);

/** Undefined in the editor. A node in a body has the most pressing status of all its items. */
export function statusAt({ run, tallies }: Scene, path: string) {
  return run && (own(run.nodes, path)?.status ?? own(tallies, path)?.counts[0]?.[0] ?? "idle");
}

// A drag changes the other props on every frame.
export function sameNode(a: NodeProps, b: NodeProps) {
  return a.id === b.id && a.isConnectable === b.isConnectable;
}
