import { useReactFlow, useOptionsStore } from "@xyflow/react";
import { fitOptions } from "../canvas/useGestures";
import { useLanding } from "../canvas/useLanding";
import { contentsOf, inScope, pathOf, scopeOf } from "../document/bodies";
import { sizeOf } from "../document/boxes";
import { nodesOf, type Point } from "../document/document";
import { addNode, freeId } from "../document/edits";
import { spotForNew, spotFrom } from "../document/layout";
import { own } from "../json";
import { useDraftStore, type Draft } from "./draft";

/** The frame that is selected, or that holds what is. */
export function selectedScope(draft: Draft): string {
  const node = contentsOf(draft).nodes.get(draft.selection[0] ?? "");
  return node ? (node.frame ? node.path : node.owner) : "";
}

/** Adds a node to a scope and selects it. With no spot, a tool goes beneath an agent and any other after the flow. */
export function useAdding() {
  const store = useDraftStore();
  const canvas = useOptionsStore((options) => options.domNode);
  const { fitView, flowToScreenPosition } = useReactFlow();
  const { relative } = useLanding();

  function isInView(point: Point): boolean {
    const { x, y } = flowToScreenPosition(point);
    const view = canvas?.getBoundingClientRect();
    return view !== undefined && x > view.left && x < view.right && y > view.top && y < view.bottom;
  }

  return (type: string, owner: string, wanted?: Point) => {
    const { document, report, selection, types, edit, select } = store.getState();
    const scope = scopeOf(document, owner);
    const agents = Object.keys(nodesOf(scope)).filter((id) => own(report.nodes, pathOf(owner, id))?.takes_tools);
    const isTool = types.find(({ name }) => name === type)?.group === "tool";
    const agent = isTool ? (agents.find((id) => selection.includes(pathOf(owner, id))) ?? agents[0]) : undefined;
    const id = freeId(document, type, types);
    const size = sizeOf({ nodes: { [id]: { type } } }, id, types);
    const spot = spotFrom(scope, wanted ?? spotForNew(scope, types, agent), types, size);
    edit(() => inScope(document, owner, (inner) => addNode(inner, id, type, spot)));
    select([pathOf(owner, id)]);

    const origin = relative({ x: 0, y: 0 }, owner);
    const [x, y] = [spot.x - origin.x, spot.y - origin.y];
    if (!isInView({ x, y }) || !isInView({ x: x + size.width, y: y + size.height })) void fitView(fitOptions);
  };
}
