import type { NodeProps } from "@xyflow/react";
import { memo } from "react";
import { typeOf } from "../document/document";
import { asText, at, own } from "../json";
import { GroupIcon } from "./GroupIcon";
import { NodeOwnership, NodeProblems, NodeProgress } from "./NodeNotes";
import { Ports } from "./Ports";
import { useScene } from "./scene";

/** Draws a node of any type. It reads only its own slice of the scene. */
export const NodeCard = memo(function NodeCard({ id, isConnectable }: NodeProps) {
  const typeName = useScene((scene) => typeOf(scene.document, id));
  const type = useScene((scene) => scene.types.find(({ name }) => name === typeName));
  const label = useScene((scene) => asText(at(scene.document, "nodes", id, "label")));
  const outline = useScene((scene) => own(scene.report.nodes, id));
  const status = useScene((scene) => scene.run && (own(scene.run.nodes, id)?.status ?? "idle"));
  const role = outline?.terminal
    ? "terminal tool"
    : outline?.takes_tools
      ? "tool"
      : outline?.writes
        ? "write tool"
        : "read tool";
  const kind = [type?.title ?? typeName, outline?.is_tool && role].filter(Boolean).join(" · ");
  return (
    <div className="node" data-status={status}>
      <header>
        <GroupIcon group={type?.group} entry={outline?.entry} />
        <div>
          <strong title={id}>{id}</strong>
          <span>{kind}</span>
        </div>
      </header>
      {label && label.toLowerCase() !== id.replaceAll("_", " ") && <p className="node-label">{label}</p>}
      {outline?.summary && (
        <p className="node-summary" title={outline.summary}>
          {outline.summary}
        </p>
      )}
      {status ? <NodeProgress id={id} /> : <NodeProblems id={id} />}
      {(!status || status === "idle") && <NodeOwnership id={id} />}
      <Ports id={id} connectable={isConnectable} />
    </div>
  );
}, sameNode);

// A drag changes the other props on every frame.
function sameNode(a: NodeProps, b: NodeProps) {
  return a.id === b.id && a.isConnectable === b.isConnectable;
}
