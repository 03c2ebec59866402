import { useReactFlow } from "@xyflow/react";
import { inset, overlap, type Box } from "../document/boxes";
import type { Point } from "../document/document";

/** A node's place, relative to its frame's corner as React Flow has it. */
export interface Move {
  id: string;
  position: Point;
}

/** From a node's corner to the part of its header by which it is aimed. */
export const grip: Point = { x: 104, y: 26 };

/** Which scope a point or a dragged node would land in, by the frames as they are drawn. */
export function useLanding() {
  const flow = useReactFlow();

  function boxOf(path: string): Box {
    const node = flow.getInternalNode(path);
    const { width = 0, height = 0 } = node?.measured ?? {};
    return { x: 0, y: 0, ...node?.internals.positionAbsolute, width, height };
  }

  /** The innermost frame under a point, or "". A frame that is moving takes nothing. */
  function ownerAt(point: Point, moving: readonly string[] = []): string {
    const frames = flow
      .getNodes()
      .filter(({ id, type }) => type === "frame" && !moving.some((path) => `${id}/`.startsWith(`${path}/`)));
    return frames.findLast(({ id }) => overlap(boxOf(id), { ...point, width: 0, height: 0 }))?.id ?? "";
  }

  /** A point of the canvas, as a position in a scope. */
  function relative({ x, y }: Point, owner: string): Point {
    const frame = boxOf(owner);
    return owner ? { x: x - frame.x - inset.x, y: y - frame.y - inset.y } : { x, y };
  }

  const ownerOf = (path: string) => flow.getNode(path)?.parentId ?? "";

  function absolute({ id, position }: Move): Point {
    const frame = boxOf(ownerOf(id));
    return { x: frame.x + position.x, y: frame.y + position.y };
  }

  /** Nodes enter the frame that one of them is aimed at, and leave their own only once all are clear of it. */
  function routeOf(moves: readonly Move[]): { from: string; to: string } {
    const [from = "", ...others] = new Set(moves.map(({ id }) => ownerOf(id)));
    const moving = moves.map(({ id }) => id);
    const boxes = moves.map((move) => ({ ...boxOf(move.id), ...absolute(move) }));
    const aims = boxes.map(({ x, y }) => ownerAt({ x: x + grip.x, y: y + grip.y }, moving));
    const to = aims.find((aim) => aim !== from && !encloses(aim, from)) ?? aims[0] ?? from;
    const touching = encloses(to, from) && boxes.some((box) => overlap(box, boxOf(from)));
    return { from, to: touching || others.length > 0 ? from : to };
  }

  return { ownerAt, ownerOf, relative, absolute, routeOf };
}

/** Whether one scope lies around another. */
export function encloses(outer: string, inner: string): boolean {
  return outer !== inner && (outer === "" || inner.startsWith(`${outer}/`));
}
