import { useReactFlow, useStoreApi } from "@xyflow/react";
import { useEffect, useRef } from "react";
import { fitOptions } from "../canvas/useGestures";

/** When the pane changes the canvas's height, a graph that was all in view stays so. A close-up is left alone. */
export function useRefit(shape: string) {
  const [flow, store] = [useReactFlow(), useStoreApi()];
  const last = useRef(shape);
  useEffect(() => {
    if (last.current === shape) return;
    last.current = shape;
    const { width, height } = store.getState();
    const { x, y, zoom } = flow.getViewport();
    const box = flow.getNodesBounds(flow.getNodes());
    const [left, top] = [box.x * zoom + x, box.y * zoom + y];
    if (left < 0 || top < 0 || left + box.width * zoom > width || top + box.height * zoom > height) return;
    const stop = store.subscribe((now) => {
      if (now.height === height) return;
      stop();
      void flow.fitView(fitOptions);
    });
    return stop;
  }, [flow, store, shape]);
}
