import type { Node } from "@xyflow/react";
import { useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { nodesOf, positionOf, type GraphDocument } from "../document/document";
import { useScene } from "./scene";

function reconcile(nodes: Node[], ids: string[], layout: GraphDocument, selection: readonly string[]): Node[] {
  const known = new Map(nodes.map((node) => [node.id, node]));
  return ids.map((id) => {
    const node = known.get(id);
    const position = (node?.dragging ? node.position : positionOf(layout, id)) ?? { x: 0, y: 0 };
    const selected = selection.includes(id);
    if (node?.selected === selected && node.position.x === position.x && node.position.y === position.y) return node;
    return { ...node, id, type: "card", data: {}, ariaLabel: `Node ${id}`, position, selected };
  });
}

/**
 * React Flow's list of nodes. The scene decides which there are and where; the list adds only
 * their measured sizes and a drag under way, so that a drag edits the document once, at its end.
 */
export function useFlowNodes() {
  const ids = useScene(useShallow((scene) => Object.keys(nodesOf(scene.document))));
  const layout = useScene((scene) => scene.document.layout);
  const selection = useScene((scene) => scene.selection);
  const [nodes, setNodes] = useState(() => reconcile([], ids, { layout }, selection));
  const [seen, setSeen] = useState({ ids, layout, selection });
  if (seen.ids !== ids || seen.layout !== layout || seen.selection !== selection) {
    setSeen({ ids, layout, selection });
    setNodes(reconcile(nodes, ids, { layout }, selection));
  }
  return { ids, nodes, setNodes };
}
