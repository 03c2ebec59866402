import type { NodeProps } from "@xyflow/react";
import { createContext, memo, use } from "react";
import { contentsOf } from "../document/bodies";
import { sameNode, statusAt } from "./NodeCard";
import { NodeCases, NodeLabel, NodeProblems, NodeSummary } from "./NodeNotes";
import { FrameProgress, NodeProgress, repeatOf } from "./NodeProgress";
import { NodeTitle } from "./NodeTitle";
import { Ports } from "./Ports";
import { useScene } from "./scene";

/** The path of the frame that would take what is being dragged. */
export const TargetContext = createContext<string | undefined>(undefined);

/** Draws a node that has a body. The body's nodes are drawn over it. */
export const Frame = memo(function Frame({ id: path, isConnectable }: NodeProps) {
  const status = useScene((scene) => statusAt(scene, path));
  const repeat = useScene((scene) => repeatOf(scene, path));
  const empty = useScene((scene) => !contentsOf(scene).owners.has(path));
  return (
    <div className={use(TargetContext) === path ? "node frame target" : "node frame"} data-status={status}>
      <NodeTitle path={path} />
      {status && <NodeProgress path={path} />}
      <div className="frame-line">
        {status ? <FrameProgress path={path} /> : <NodeProblems path={path} />}
        <NodeCases path={path} />
        <NodeLabel path={path} />
        <NodeSummary path={path} />
        <p className="frame-hint">These nodes run once for each {repeat}.</p>
      </div>
      <div className="frame-body">
        {empty && isConnectable && <p>Drop the nodes to repeat here, or select this frame and choose Add node.</p>}
      </div>
      <Ports path={path} connectable={isConnectable} />
    </div>
  );
}, sameNode);
