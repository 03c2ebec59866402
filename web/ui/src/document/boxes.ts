// The room that nodes and frames take.
import { bodyOf, hasBody, type Types } from "./bodies";
import { nodesOf, positionOf, type GraphDocument, type Point } from "./document";

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

/** The room a node needs, with what a run adds to it. The width is also in canvas.css. */
export const nodeSize: Size = { width: 208, height: 150 };

/** From a frame's corner to its body's origin. The header's height is also in frame.css. */
export const inset: Point = { x: 28, y: 100 };

const leastBody: Size = { width: 260, height: 84 };
const foot = 28;

export function frameSize(inner: readonly Box[]): Size {
  return {
    width: Math.max(leastBody.width, ...inner.map(({ x, width }) => x + width)) + 2 * inset.x,
    height: Math.max(leastBody.height, ...inner.map(({ y, height }) => y + height)) + inset.y + foot,
  };
}

export function sizeOf(scope: GraphDocument, id: string, types: Types): Size {
  return hasBody(scope, id, types) ? frameSize(boxesOf(bodyOf(scope, id), types)) : nodeSize;
}

/** Of each node that has a position. */
export function boxesOf(scope: GraphDocument, types: Types): (Box & { id: string })[] {
  return Object.keys(nodesOf(scope)).flatMap((id) => {
    const position = positionOf(scope, id);
    return position ? [{ id, ...position, ...sizeOf(scope, id, types) }] : [];
  });
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** Steps from where a box is wanted until it overlaps none of those taken. */
export function firstFree(taken: readonly Box[], wanted: Box, step: Point): Point {
  let box = wanted;
  while (taken.some((other) => overlap(box, other))) box = { ...box, x: box.x + step.x, y: box.y + step.y };
  return { x: box.x, y: box.y };
}
