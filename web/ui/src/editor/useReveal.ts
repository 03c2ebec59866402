import { useOptionsStore, useReactFlow } from "@xyflow/react";
import { fitOptions } from "../canvas/useGestures";
import { typingField } from "../controls/typing";

/** A view that shows all at less than this is no use, and one near the nodes is taken instead. */
const leastZoom = 0.45;
const mostFrames = 30;

export function elementOf(canvas: Element | null | undefined, id: string) {
  return canvas?.querySelector<HTMLElement>(`.react-flow__node[data-id="${CSS.escape(id)}"]`) ?? undefined;
}

/** Brings nodes into view once they are drawn, and gives the first the focus unless a field has taken it. */
export function useReveal() {
  const canvas = useOptionsStore((options) => options.domNode);
  const flow = useReactFlow();

  function reveal(ids: readonly string[], frames = 0) {
    const elements = ids.flatMap((id) => elementOf(canvas, id) ?? []);
    const view = canvas?.getBoundingClientRect();
    const [first] = elements;
    if (!view || !first || elements.some(({ style }) => style.visibility === "hidden")) {
      if (frames < mostFrames) requestAnimationFrame(() => reveal(ids, frames + 1));
      return;
    }
    const hidden = elements
      .map((element) => element.getBoundingClientRect())
      .some(
        (box) => box.left < view.left || box.right > view.right || box.top < view.top + 56 || box.bottom > view.bottom,
      );
    const all = flow.getNodesBounds(flow.getNodes().map(({ id }) => id));
    const fits = Math.min(view.width / all.width, view.height / all.height) >= leastZoom;
    const near = { nodes: ids.map((id) => ({ id })), maxZoom: Math.max(flow.getZoom(), 0.8) };
    if (hidden || (!fits && flow.getZoom() < leastZoom))
      void flow.fitView(fits ? fitOptions : { ...fitOptions, ...near });
    const free = !typingField() && !document.activeElement?.closest("dialog, [popover], select");
    if (free) (first.querySelector("textarea") ?? first).focus({ preventScroll: true });
  }
  return (ids: readonly string[]) => void requestAnimationFrame(() => reveal(ids));
}
