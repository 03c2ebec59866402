import { Panel, useReactFlow } from "@xyflow/react";
import { Plus } from "lucide-react";
import { useId, useRef } from "react";
import type { NodeType } from "../api/contract";
import { fitOptions } from "../canvas/Canvas";
import { GroupIcon } from "../canvas/GroupIcon";
import { Empty } from "../controls/Empty";
import { nodesOf, type Point } from "../document/document";
import { addNode, freeId } from "../document/edits";
import { nodeSize, spotForNew } from "../document/layout";
import { own } from "../json";
import { useDraft, useDraftStore } from "./draft";

const groups: Record<NodeType["group"], string> = { flow: "Flow", agent: "Agents", tool: "Tools", output: "Outputs" };

export function Palette() {
  const store = useDraftStore();
  const types = useDraft((draft) => draft.types);
  const empty = useDraft((draft) => Object.keys(nodesOf(draft.document)).length === 0);
  const { fitView, flowToScreenPosition } = useReactFlow();
  const menu = useRef<HTMLDivElement>(null);
  const menuId = useId();

  function isInView(point: Point): boolean {
    const { x, y } = flowToScreenPosition(point);
    const view = menu.current?.closest(".react-flow")?.getBoundingClientRect();
    return view !== undefined && x > view.left && x < view.right && y > view.top && y < view.bottom;
  }

  function add(type: NodeType) {
    const { document, report, selection, edit, select } = store.getState();
    const isAgent = (id: string) => own(report.nodes, id)?.takes_tools;
    const agent = type.group === "tool" ? [...selection, ...Object.keys(nodesOf(document))].find(isAgent) : undefined;
    const id = freeId(document, type.name);
    const spot = spotForNew(document, agent);
    edit(() => addNode(document, id, type.name, spot));
    select([id]);
    menu.current?.hidePopover();
    if (!isInView(spot) || !isInView({ x: spot.x + nodeSize.width, y: spot.y + nodeSize.height }))
      void fitView(fitOptions);
  }

  return (
    <>
      <Panel position="top-left">
        <button className="raised" popoverTarget={menuId}>
          <Plus /> Add node
        </button>
      </Panel>
      <div ref={menu} id={menuId} popover="auto" className="palette nokey" role="group" aria-label="Node types">
        {Object.entries(groups).map(([group, title]) => (
          <section key={group}>
            <h3>{title}</h3>
            {types
              .filter((type) => type.group === group)
              .map((type) => (
                <button key={type.name} aria-label={type.title} aria-description={type.help} onClick={() => add(type)}>
                  <GroupIcon group={type.group} />
                  <span>
                    <strong>{type.title}</strong>
                    <span className="help">{type.help}</span>
                  </span>
                </button>
              ))}
          </section>
        ))}
      </div>
      {empty && (
        <div className="canvas-empty">
          <Empty title="An empty canvas">
            <p>Start with an input, where each run begins. Then add an agent, its tools and an output.</p>
            <button className="primary" popoverTarget={menuId}>
              <Plus /> Add the first node
            </button>
          </Empty>
        </div>
      )}
    </>
  );
}
