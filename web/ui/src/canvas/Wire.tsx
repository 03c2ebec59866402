import { BaseEdge, getBezierPath, getSmoothStepPath, type Edge as FlowEdge, type EdgeProps } from "@xyflow/react";
import { nodeSize } from "../document/boxes";
import { errorPort, type Edge } from "../document/document";
import { own } from "../json";
import { tallyOf } from "../run/repeats";
import { arch, passesNode } from "./arch";
import { EdgeCount } from "./EdgeCount";
import { InsertButton } from "./InsertButton";
import { useScene, type Scene } from "./scene";

export type WireEdge = FlowEdge<{ edge: Edge }, "wire">;

/** Whether the run has gone along the edge: in a body, for any item. */
function travelled({ run, tallies }: Scene, { from, tool }: Edge): boolean {
  const state = own(run?.nodes, from.node);
  const tally = state ? tallyOf([state]) : own(tallies, from.node);
  return Boolean(tool ? tally?.counts.some(([status]) => status !== "skipped") : tally?.ports.includes(from.port));
}

export function Wire({ data, ...ends }: EdgeProps<WireEdge>) {
  const edge = data?.edge;
  const progress = useScene((scene) => (scene.run && edge ? (travelled(scene, edge) ? "live" : "idle") : ""));
  const kind = edge?.tool ? "tool" : edge?.from.port === errorPort ? "error" : "flow";
  // The flow's next row is reached through the space above it.
  const returns = !edge?.tool && ends.targetX < ends.sourceX && ends.targetY > ends.sourceY + nodeSize.height;
  const level = Math.abs(ends.targetY - ends.sourceY) < nodeSize.height / 2;
  const long = kind !== "tool" && level && ends.targetX - ends.sourceX > nodeSize.width;
  const hidden = useScene((scene) => long && edge !== undefined && passesNode(scene, edge));
  const [path, x, y] = returns
    ? getSmoothStepPath({ ...ends, centerY: ends.targetY - 76, borderRadius: 12, offset: 12 })
    : hidden
      ? arch(ends)
      : getBezierPath(ends);
  return (
    <>
      <BaseEdge path={path} className={`wire wire-${kind} ${progress}`} />
      {progress === "live" && edge && <EdgeCount edge={edge} x={x} y={y} />}
      {edge && !edge.tool && <InsertButton edge={edge.id} x={x} y={y} />}
    </>
  );
}
