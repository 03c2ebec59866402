import { useViewportStore, useReactFlow } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { fitOptions } from "../canvas/useGestures";

/** As the pane changes the canvas's height, a graph that was all in view stays so. A close-up is left alone. */
export function useRefit() {
  const flow = useReactFlow();
  const [width, height] = [useViewportStore(({ width }) => width), useViewportStore(({ height }) => height)];
  const last = useRef(0);
  const refit = useEffectEvent((before: number) => {
    const { x, y, zoom } = flow.getViewport();
    const box = flow.getNodesBounds(flow.getNodes().map(({ id }) => id));
    const [left, top] = [box.x * zoom + x, box.y * zoom + y];
    const inView = left >= 0 && top >= 0 && left + box.width * zoom <= width && top + box.height * zoom <= before;
    if (inView && box.width > 0) void flow.fitView(fitOptions);
  });
  useEffect(() => {
    if (last.current && last.current !== height) refit(last.current);
    last.current = height;
  }, [height]);
}
