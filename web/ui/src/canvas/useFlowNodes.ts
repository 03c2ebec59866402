import type { Node, NodeChangeset } from "@xyflow/react";
import { use, useCallback, useState } from "react";
import { contentsOf } from "../document/bodies";
import { frameSize, inset, nodeSize, type Box } from "../document/boxes";
import { positionOf, type GraphDocument } from "../document/document";
import { notesOf } from "../document/notes";
import { ChangesContext } from "./changes";
import { useScene, useSceneStore, type Scene } from "./scene";

type Drawn = Pick<Scene, "document" | "types" | "selection"> & { changes: ReadonlyMap<string, string> };

/** The node as it should be. One that is so already keeps its identity, and is not drawn again. */
function updated(node: Node | undefined, wanted: Omit<Node, "data">): Node {
  if (!node) return { ...wanted, data: {} };
  const { position, ...rest } = wanted;
  const stays = node.dragging ?? false;
  const placed = stays || (node.position.x === position.x && node.position.y === position.y);
  const alike = Object.entries(rest).every(([key, value]) => node[key as keyof Node] === value);
  return placed && alike ? node : { ...node, ...rest, position: stays ? node.position : position };
}

function reconcile(nodes: Node[], scene: Drawn): Node[] {
  const known = new Map(nodes.map((node) => [node.id, node]));
  const selection = new Set(scene.selection);
  const cards = [...contentsOf(scene).nodes.values()].map(({ path, owner, frame }) => {
    const { x, y } = positionOf(scene.document, path) ?? { x: 0, y: 0 };
    const type = frame ? "frame" : "card";
    return updated(known.get(path)?.type === type ? known.get(path) : undefined, {
      id: path,
      type,
      parentId: owner || undefined,
      ariaLabel: `Node ${path}`,
      className: scene.changes.get(path),
      position: owner ? { x: x + inset.x, y: y + inset.y } : { x, y },
      selected: selection.has(path),
    });
  });
  const notes = [...notesOf(scene.document)].map(([id, { x, y, width, height }], i) =>
    updated(known.get(id), {
      id,
      type: "note",
      ariaLabel: `Note ${i + 1}`,
      position: { x, y },
      selected: selection.has(id),
      zIndex: -1,
      ...(!known.get(id)?.resizing && { width, height }),
    }),
  );
  return withFrameSizes([...cards, ...notes], scene.document);
}

/** Sizes each frame by its nodes as they are drawn. One that is being dragged counts where it began, so that it can leave. */
function withFrameSizes(nodes: Node[], document: GraphDocument): Node[] {
  const bodies = new Map<string, Box[]>();
  const sized = nodes.toReversed().map((node) => {
    const frame = node.type === "frame" ? frameSize(bodies.get(node.id) ?? []) : undefined;
    if (node.parentId) {
      const size = frame ?? { ...nodeSize, height: node.measured?.height ?? nodeSize.height };
      const box = { x: 0, y: 0, ...positionOf(document, node.id), ...size };
      bodies.set(node.parentId, [...(bodies.get(node.parentId) ?? []), box]);
    }
    return frame && (frame.width !== node.width || frame.height !== node.height) ? { ...node, ...frame } : node;
  });
  return sized.reverse();
}

/**
 * React Flow's list of nodes. The scene decides which there are and where; the list adds only
 * their measured sizes and a drag under way, so that a drag edits the document once, at its end.
 */
export function useFlowNodes() {
  const store = useSceneStore();
  const document = useScene((scene) => scene.document);
  const types = useScene((scene) => scene.types);
  const selection = useScene((scene) => scene.selection);
  const changes = use(ChangesContext);
  const scene = { document, types, selection, changes };
  const [nodes, setNodes] = useState(() => reconcile([], scene));
  const [seen, setSeen] = useState<Drawn | undefined>(scene);
  if (seen?.document !== document || seen.selection !== selection || seen.changes !== changes) {
    setSeen(scene);
    setNodes(reconcile(nodes, scene));
  }
  const apply = useCallback(
    (changeset: NodeChangeset) => {
      const all = [...changeset];
      const measured = all.some(({ type }) => type === "dimensions");
      setNodes((current) => {
        const next = changeset.applyTo(current);
        return measured ? withFrameSizes(next, store.getState().document) : next;
      });
      // At the end of a drag, each node goes back to where the document has it.
      if (all.some((change) => change.type === "position" && !change.dragging)) setSeen(undefined);
    },
    [store],
  );
  return { nodes, apply };
}
