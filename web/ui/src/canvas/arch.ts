// A wire that skips a node of its row would be hidden behind it, so it goes over the top.
import { contentsOf } from "../document/bodies";
import { positionOf, type Edge } from "../document/document";
import type { Scene } from "./scene";

const rise = 52;
const bend = 44;

export function passesNode(scene: Scene, { from, to }: Edge): boolean {
  const { nodes } = contentsOf(scene);
  const [start, end] = [positionOf(scene.document, from.node), positionOf(scene.document, to.node)];
  if (!start || !end) return false;
  return [...nodes.values()].some(({ path, owner }) => {
    const at = owner === nodes.get(from.node)?.owner ? positionOf(scene.document, path) : undefined;
    return at !== undefined && at.x > start.x && at.x < end.x && Math.abs(at.y - end.y) < rise / 2;
  });
}

/** The path, and its middle. */
export function arch(ends: { sourceX: number; sourceY: number; targetX: number; targetY: number }) {
  const { sourceX: x1, sourceY: y1, targetX: x2, targetY: y2 } = ends;
  const top = y2 - rise;
  const up = `C${x1 + bend / 2} ${y1} ${x1 + bend / 4} ${top} ${x1 + bend} ${top}`;
  const down = `C${x2 - bend / 4} ${top} ${x2 - bend / 2} ${y2} ${x2} ${y2}`;
  return [`M${x1} ${y1}${up}H${x2 - bend}${down}`, (x1 + x2) / 2, top] as const;
}
