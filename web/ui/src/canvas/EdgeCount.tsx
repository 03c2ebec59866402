import { useShallow } from "zustand/react/shallow";
import { counted, whole } from "../controls/words";
import type { Edge } from "../document/document";
import { isList, own } from "../json";
import { edgeKey } from "../run/passes";
import { useScene, type Scene } from "./scene";

/** Outside a body a flow edge is passed once, which its colour says. There the count is that of a list which it carries. */
function countOn({ run, passes }: Scene, edge: Edge): [text: string, meaning: string] | [] {
  const times = own(passes, edgeKey(edge));
  if (!times) return [];
  if (edge.tool) return [counted(times, "call"), `Called ${counted(times, "time")}`];
  const state = own(run?.nodes, edge.from.node);
  if (!state) return [`${whole.format(times)}×`, `Passed ${counted(times, "time")}`];
  if (!isList(state.result)) return [];
  return [whole.format(state.result.length), `A list of ${counted(state.result.length, "item")}`];
}

/** What a run has sent along an edge, drawn at a point of it. */
export function EdgeCount({ edge, x, y }: { edge: Edge; x: number; y: number }) {
  const [text, meaning] = useScene(useShallow((scene) => countOn(scene, edge)));
  if (!text) return null;
  const width = 12 + 6.2 * text.length;
  return (
    <g className={edge.tool ? "edge-count tool" : "edge-count"} transform={`translate(${x} ${y})`}>
      <title>{meaning}</title>
      <rect x={-width / 2} y={-9} width={width} height={18} rx={9} />
      <text>{text}</text>
    </g>
  );
}
