import { Background, Controls, ReactFlow, type EdgeChange, type NodeChange } from "@xyflow/react";
import { use, useMemo, type ReactNode } from "react";
import { Toast } from "../controls/Toast";
import { contentsOf } from "../document/bodies";
import { remove } from "../document/edits";
import { Frame, TargetContext } from "./Frame";
import { endsOf, handlesOf } from "./handles";
import { NodeCard } from "./NodeCard";
import { SceneContext, useScene } from "./scene";
import { useFlowNodes } from "./useFlowNodes";
import { fitOptions, useGestures, type Editing } from "./useGestures";
import type { Move } from "./useLanding";
import { Wire, type WireEdge } from "./Wire";

const nodeTypes = { card: NodeCard, frame: Frame };
const edgeTypes = { wire: Wire };
const deleteKeys = ["Delete", "Backspace"];

export function Canvas({ edit, add, children }: Editing & { children?: ReactNode }) {
  const store = use(SceneContext);
  const { nodes, setNodes, restore } = useFlowNodes();
  const gestures = useGestures({ edit, add });
  const contents = useScene(contentsOf);
  const selection = useScene((scene) => scene.selection);
  const wires = useMemo(
    () =>
      contents.edges
        .filter(({ from, to }) => contents.nodes.has(from.node) && contents.nodes.has(to.node))
        .map((edge): WireEdge => ({
          id: edge.id,
          type: "wire",
          source: edge.from.node,
          target: edge.to.node,
          ...handlesOf(edge),
          data: { edge },
          selected: selection.includes(edge.id),
          ariaLabel: `${edge.tool ? "Tool" : "Flow"} edge ${edge.id}`,
        })),
    [contents, selection],
  );

  function follow(changes: Iterable<NodeChange | EdgeChange<WireEdge>>) {
    const moves: Move[] = [];
    let dragging = false;
    for (const change of changes) {
      if (change.type === "select" && store) {
        const scene = store.getState();
        const others = scene.selection.filter((id) => id !== change.id);
        scene.select(change.selected ? [...others, change.id] : others);
      }
      if (change.type === "position" && change.position) {
        moves.push({ id: change.id, position: change.position });
        dragging ||= change.dragging === true;
      }
    }
    if (dragging) gestures.aim(moves);
    else if (moves.length > 0) {
      gestures.move(moves);
      restore();
    }
  }

  const dismiss = () => gestures.setRefusal(undefined);
  return (
    <TargetContext value={gestures.target}>
      <ReactFlow
        aria-label="Canvas"
        className={edit ? "editable" : undefined}
        nodes={nodes}
        edges={wires}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        onNodesChange={(changes) => {
          setNodes((current) => changes.applyTo(current));
          follow(changes);
        }}
        onEdgesChange={follow}
        isValidConnection={(wiring) => endsOf(wiring) !== undefined && !gestures.crossing(wiring)}
        onConnect={gestures.connect}
        onConnectEnd={(_, { fromNode, toNode }) => {
          if (fromNode && toNode) gestures.setRefusal(gestures.crossing({ source: fromNode.id, target: toNode.id }));
        }}
        onConnectStart={dismiss}
        onNodeDragStart={dismiss}
        onPaneClick={dismiss}
        onDragOver={gestures.dragOver}
        onDragLeave={() => gestures.setTarget(undefined)}
        onDrop={gestures.drop}
        onDelete={(gone) => {
          const goneIds = [...gone.nodes, ...gone.edges].map(({ id }) => id);
          edit?.((document) => remove(document, goneIds));
        }}
        nodesDraggable={Boolean(edit)}
        nodesConnectable={Boolean(edit)}
        deleteKeyCode={edit ? deleteKeys : null}
        elevateNodesOnSelect={false}
        connectionRadius={28}
        minZoom={0.2}
        fitView={contents.nodes.size > 0}
        fitViewOptions={fitOptions}
      >
        <Background gap={20} size={1.4} />
        <Controls showInteractive={false} fitViewOptions={fitOptions} orientation="horizontal" />
        {children}
      </ReactFlow>
      <Toast message={gestures.refusal} dismiss={dismiss} />
    </TargetContext>
  );
}
