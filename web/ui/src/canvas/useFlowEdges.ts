import { use, useState } from "react";
import { contentsOf, type Contents } from "../document/bodies";
import { ChangesContext } from "./changes";
import { handlesOf } from "./handles";
import { useScene } from "./scene";
import type { WireEdge } from "./Wire";

interface Drawn {
  contents: Contents;
  selection: readonly string[];
  changes: ReadonlyMap<string, string>;
}

/** A wire that is as it was keeps its identity, and is not drawn again. So does the list. */
function reconcile(wires: WireEdge[], { contents, selection, changes }: Drawn): WireEdge[] {
  const known = new Map(wires.map((wire) => [wire.id, wire]));
  const chosen = new Set(selection);
  const next = contents.edges
    .filter(({ from, to }) => contents.nodes.has(from.node) && contents.nodes.has(to.node))
    .map((edge): WireEdge => {
      const [wire, selected, className] = [known.get(edge.id), chosen.has(edge.id), changes.get(edge.id)];
      if (wire?.selected === selected && wire.className === className) return wire;
      return {
        id: edge.id,
        type: "wire",
        source: edge.from.node,
        target: edge.to.node,
        ...handlesOf(edge),
        data: { edge },
        selected,
        className,
        ariaLabel: `${edge.tool ? "Tool" : "Flow"} edge ${edge.id}`,
      };
    });
  return next.length === wires.length && next.every((wire, i) => wire === wires[i]) ? wires : next;
}

/** React Flow's list of edges. */
export function useFlowEdges(): WireEdge[] {
  const contents = useScene(contentsOf);
  const selection = useScene((scene) => scene.selection);
  const changes = use(ChangesContext);
  const drawn = { contents, selection, changes };
  const [seen, setSeen] = useState(() => ({ ...drawn, wires: reconcile([], drawn) }));
  if (seen.contents !== contents || seen.selection !== selection || seen.changes !== changes) {
    setSeen({ ...drawn, wires: reconcile(seen.wires, drawn) });
  }
  return seen.wires;
}
