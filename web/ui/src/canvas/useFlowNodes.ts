import type { Node } from "@xyflow/react";
import { useMemo, useState } from "react";
import { contentsOf } from "../document/bodies";
import { frameSize, inset, nodeSize, type Box } from "../document/boxes";
import { positionOf } from "../document/document";
import { same } from "../json";
import { useScene, type Scene } from "./scene";

type Drawn = Pick<Scene, "document" | "types" | "selection">;

function reconcile(nodes: Node[], scene: Drawn): Node[] {
  const known = new Map(nodes.map((node) => [node.id, node]));
  return [...contentsOf(scene).nodes.values()].map(({ path, owner, frame }) => {
    const node = known.get(path);
    const { x, y } = positionOf(scene.document, path) ?? { x: 0, y: 0 };
    const position = node?.dragging ? node.position : owner ? { x: x + inset.x, y: y + inset.y } : { x, y };
    const [type, selected] = [frame ? "frame" : "card", scene.selection.includes(path)];
    if (node?.selected === selected && node.type === type && same(node.position, position)) return node;
    const parentId = owner || undefined;
    return { ...node, id: path, type, parentId, data: {}, ariaLabel: `Node ${path}`, position, selected };
  });
}

/** Sizes each frame by its nodes as they are drawn. One that is being dragged counts where it began, so that it can leave. */
function withFrameSizes(nodes: Node[], { document }: Pick<Drawn, "document">): Node[] {
  const bodies = new Map<string | undefined, Box[]>();
  const sized = nodes.toReversed().map((node) => {
    const frame = node.type === "frame" ? frameSize(bodies.get(node.id) ?? []) : undefined;
    const size = frame ?? { ...nodeSize, height: node.measured?.height ?? nodeSize.height };
    const box = { x: 0, y: 0, ...positionOf(document, node.id), ...size };
    bodies.set(node.parentId, [...(bodies.get(node.parentId) ?? []), box]);
    return frame ? { ...node, ...frame } : node;
  });
  return sized.reverse();
}

/**
 * React Flow's list of nodes. The scene decides which there are and where; the list adds only
 * their measured sizes and a drag under way, so that a drag edits the document once, at its end.
 */
export function useFlowNodes() {
  const document = useScene((scene) => scene.document);
  const types = useScene((scene) => scene.types);
  const selection = useScene((scene) => scene.selection);
  const scene = { document, types, selection };
  const [nodes, setNodes] = useState(() => reconcile([], scene));
  const [seen, setSeen] = useState<Drawn | undefined>(scene);
  if (seen?.document !== document || seen.selection !== selection) {
    setSeen(scene);
    setNodes(reconcile(nodes, scene));
  }
  return {
    nodes: useMemo(() => withFrameSizes(nodes, { document }), [nodes, document]),
    setNodes,
    /** Puts each node back where the document has it. */
    restore: () => setSeen(undefined),
  };
}
