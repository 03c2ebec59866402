import { MiniMap, Panel, useReactFlow, type Node } from "@xyflow/react";
import { Map as MapIcon, Maximize, Minus, Plus } from "lucide-react";
import { useState } from "react";
import { contentsOf } from "../document/bodies";
import { useScene } from "./scene";
import { fitOptions } from "./useGestures";
import { useRefit } from "./useRefit";

/** A graph with more nodes than this shows its minimap unasked. */
const fewNodes = 15;

const lookOf = ({ type = "" }: Node) => type;

export function ViewControls() {
  const { zoomIn, zoomOut, fitView } = useReactFlow();
  const large = useScene((scene) => contentsOf(scene).nodes.size > fewNodes);
  const [chosen, choose] = useState<boolean>();
  const mapped = chosen ?? large;
  useRefit();
  return (
    <>
      <Panel position="bottom-left" className="tools" role="group" aria-label="View">
        <button className="icon" aria-label="Zoom In" title="Zoom in (+)" onClick={() => void zoomIn()}>
          <Plus />
        </button>
        <button className="icon" aria-label="Zoom Out" title="Zoom out (-)" onClick={() => void zoomOut()}>
          <Minus />
        </button>
        <button className="icon" aria-label="Fit View" title="Show it all (F)" onClick={() => void fitView(fitOptions)}>
          <Maximize />
        </button>
        <button
          className="icon"
          aria-label="Minimap"
          title="Minimap"
          aria-pressed={mapped}
          onClick={() => choose(!mapped)}
        >
          <MapIcon />
        </button>
      </Panel>
      {mapped && (
        <MiniMap
          pannable
          zoomable
          ariaLabel="Map of the graph"
          nodeClassName={lookOf}
          nodeBorderRadius={14}
          style={mapSize}
        />
      )}
    </>
  );
}

const mapSize = { width: 168, height: 112 };
