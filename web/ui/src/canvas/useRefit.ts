import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { fitOptions } from "./useGestures";

/** As a pane or the window resizes the canvas, a graph that was all in view stays so. A close-up is left alone. */
export function useRefit() {
  const flow = useReactFlow();
  const [width, height] = [useViewportStore(({ width }) => width), useViewportStore(({ height }) => height)];
  const last = useRef({ width: 0, height: 0 });
  const refit = useEffectEvent((before: typeof last.current) => {
    const { x, y, zoom } = flow.getViewport();
    const box = flow.getNodesBounds(flow.getNodes().map(({ id }) => id));
    const [left, top] = [box.x * zoom + x, box.y * zoom + y];
    const inView =
      left >= 0 && top >= 0 && left + box.width * zoom <= before.width && top + box.height * zoom <= before.height;
    if (inView && box.width > 0) void flow.fitView(fitOptions);
  });
  useEffect(() => {
    if (last.current.height) refit(last.current);
    last.current = { width, height };
  }, [width, height]);
}
