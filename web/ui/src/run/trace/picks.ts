// The link between the trace and the canvas: which span stands for the selection, and what a span selects.
import { contentsOf } from "../../document/bodies";
import type { Following } from "../following";
import { drawnPath, itemOf } from "../repeats";
import { isOpen, traceOf, type Span } from "./spans";

/** The span that was picked, or else the selected node's: in the picked item, or the one that most needs a look. */
export function pickedSpan({ events, step, selection, item }: Following): Span | undefined {
  const { byStep, byNode } = traceOf(events);
  if (step !== undefined) return byStep.get(step);
  const times = selection.map((path) => byNode.get(path)).find(Boolean) ?? [];
  const inItem = (span: Span) => item !== undefined && `${itemOf(span.path)}/`.startsWith(`${item}/`);
  const some = times.find(inItem) ?? times.find(isOpen) ?? times.find(({ ending }) => ending === "failed") ?? times[0];
  // The run shows a tool's last call.
  return times.findLast(({ path }) => path === some?.path);
}

/** The node on the canvas that a span is, or is within. The nodes of a called graph are not on it. */
export function nodeOf(following: Following, span: Span | undefined): string | undefined {
  if (!span) return undefined;
  const path = drawnPath(span.path);
  return contentsOf(following).nodes.has(path) ? path : nodeOf(following, span.parent);
}

/** The change that selects a span, in the trace and on the canvas. */
export function picking(following: Following, span: Span | undefined): Partial<Following> {
  const node = nodeOf(following, span);
  return { step: span?.step, selection: node ? [node] : [], item: itemOf(span?.path ?? "") || following.item };
}

/** Whether the panel of a node on the canvas says all that there is to say of a span. */
export function isDrawn(following: Following, span: Span): boolean {
  return (span.kind === "node" || span.kind === "item") && nodeOf(following, span) === drawnPath(span.path);
}
