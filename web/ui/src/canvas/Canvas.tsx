import {
  Background,
  ReactFlow,
  type EdgeChange,
  type NodeChange,
  type ReactFlowProps,
  type Node,
  type NodeChangeset,
} from "@xyflow/react";
import { use, useCallback, useState, type ReactNode } from "react";
import { Toast } from "../controls/Toast";
import { contentsOf } from "../document/bodies";
import { EditingContext } from "./editing";
import { Frame, TargetContext } from "./Frame";
import { NodeCard } from "./NodeCard";
import { OwnerTies } from "./OwnerTies";
import { useSceneStore } from "./scene";
import { StickyNote } from "./StickyNote";
import { useFlowEdges } from "./useFlowEdges";
import { useFlowNodes } from "./useFlowNodes";
import { fitOptions, useGestures } from "./useGestures";
import type { Move } from "./useLanding";
import { useWiring } from "./useWiring";
import { ViewControls } from "./ViewControls";
import { Wire, type WireEdge } from "./Wire";

const nodeTypes = { card: NodeCard, frame: Frame, note: StickyNote };
const edgeTypes = { wire: Wire };
const multiSelectionKeys = ["Shift", "Control", "Meta"];

type Changes = Iterable<NodeChange | EdgeChange<WireEdge>>;

/** Draws the scene. Under an EditingContext it can be changed. */
export function Canvas({ children }: { children?: ReactNode }) {
  const store = useSceneStore();
  const editable = use(EditingContext) !== undefined;
  const [refusal, refuse] = useState<string>();
  const [fitAtFirst] = useState(() => contentsOf(store.getState()).nodes.size > 0);
  const gestures = useGestures(refuse);
  const { sought, ...wiring } = useWiring(refuse);

  function follow(changes: Changes) {
    const moves: Move[] = [];
    const selected = new Map<string, boolean>();
    let dragging = false;
    for (const change of changes) {
      if (change.type === "select") selected.set(change.id, change.selected);
      if (change.type === "position" && change.position) {
        moves.push({ id: change.id, position: change.position });
        dragging ||= change.dragging === true;
      }
    }
    if (selected.size > 0) {
      const { selection, select } = store.getState();
      select([...new Set([...selection, ...selected.keys()])].filter((id) => selected.get(id) !== false));
    }
    if (dragging) gestures.aim(moves);
    else if (moves.length > 0) gestures.move(moves);
  }

  const dismiss = () => refuse(undefined);
  return (
    <TargetContext value={gestures.target}>
      <Flow
        aria-label="Canvas"
        className={editable ? "editable" : undefined}
        data-sought={sought}
        follow={follow}
        {...wiring}
        onNodeDragStart={dismiss}
        onPaneClick={dismiss}
        onDragOver={gestures.dragOver}
        onDragLeave={() => gestures.setTarget(undefined)}
        onDrop={gestures.drop}
        nodesDraggable={editable}
        nodesConnectable={editable}
        fitView={fitAtFirst}
      >
        <Background gap={20} size={1.4} />
        <OwnerTies />
        <ViewControls />
        {children}
      </Flow>
      <Toast message={refusal} dismiss={dismiss} />
    </TargetContext>
  );
}

/** The only component that is drawn again on each frame of a drag. All that it hands on, but the nodes, stays the same. */
function Flow({ follow, ...props }: ReactFlowProps<Node, WireEdge> & { follow: (changes: Changes) => void }) {
  const { nodes, apply } = useFlowNodes();
  const onNodesChange = useCallback(
    (changes: NodeChangeset) => {
      apply(changes);
      follow(changes);
    },
    [apply, follow],
  );
  return (
    <ReactFlow
      {...props}
      nodes={nodes}
      edges={useFlowEdges()}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      onNodesChange={onNodesChange}
      onEdgesChange={follow}
      deleteKeyCode={null}
      multiSelectionKeyCode={multiSelectionKeys}
      connectOnClick={false}
      elevateNodesOnSelect={false}
      connectionRadius={28}
      minZoom={0.1}
      fitViewOptions={fitOptions}
    />
  );
}
