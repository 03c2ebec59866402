import { Background, Controls, ReactFlow, useReactFlow, type EdgeChange, type NodeChange } from "@xyflow/react";
import { use, useMemo, type ReactNode } from "react";
import { edgesOf, toolsPort, type GraphDocument } from "../document/document";
import { addEdge, moveNode, remove } from "../document/edits";
import { hangBeneath } from "../document/layout";
import { endsOf, handlesOf, type Wiring } from "./handles";
import { NodeCard } from "./NodeCard";
import { SceneContext, useScene } from "./scene";
import { useFlowNodes } from "./useFlowNodes";
import { Wire, type WireEdge } from "./Wire";

const nodeTypes = { card: NodeCard };
const edgeTypes = { wire: Wire };
const deleteKeys = ["Delete", "Backspace"];
export const fitOptions = { padding: "28px", maxZoom: 1.1 } as const;

interface Props {
  /** Absent where the graph cannot be changed. */
  edit?: (change: (document: GraphDocument) => GraphDocument) => void;
  children?: ReactNode;
}

export function Canvas({ edit, children }: Props) {
  const store = use(SceneContext);
  const { fitView } = useReactFlow();
  const { ids, nodes, setNodes } = useFlowNodes();
  const edges = useScene((scene) => edgesOf(scene.document));
  const selection = useScene((scene) => scene.selection);
  const wires = useMemo(
    () =>
      edges
        .filter(({ from, to }) => ids.includes(from.node) && ids.includes(to.node))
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
    [edges, ids, selection],
  );

  function follow(changes: Iterable<NodeChange | EdgeChange<WireEdge>>) {
    for (const change of changes) {
      if (change.type === "select" && store) {
        const scene = store.getState();
        const others = scene.selection.filter((id) => id !== change.id);
        scene.select(change.selected ? [...others, change.id] : others);
      }
      if (change.type === "position" && change.position && !change.dragging) {
        const { id, position } = change;
        edit?.((document) => moveNode(document, id, position));
      }
    }
  }

  function connect(wiring: Wiring) {
    const ends = endsOf(wiring);
    if (!ends) return;
    const [from, to] = ends;
    const before = store?.getState().document.layout;
    edit?.((document) => {
      const wired = addEdge(document, from, to);
      return to.port === toolsPort ? hangBeneath(wired, from.node, to.node) : wired;
    });
    if (store?.getState().document.layout !== before) void fitView(fitOptions);
  }

  return (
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
      isValidConnection={(wiring) => endsOf(wiring) !== undefined}
      onConnect={connect}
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
      fitView={ids.length > 0}
      fitViewOptions={fitOptions}
    >
      <Background gap={20} size={1.4} />
      <Controls showInteractive={false} fitViewOptions={fitOptions} orientation="horizontal" />
      {children}
    </ReactFlow>
  );
}
