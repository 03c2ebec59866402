import { useReactFlow, useReactFlowStoreApi } from "@xyflow/react";
import { ChevronDown, ChevronsDownUp, ChevronsUpDown, ChevronUp } from "lucide-react";
import { useEffect, useState } from "react";
import { create } from "zustand";
import { duration } from "../../controls/Time";
import { counted } from "../../controls/words";
import { at } from "../../json";
import { useFollowing, useFollowingStore } from "../following";
import { usageText } from "../usage";
import { HeightGrip } from "./HeightGrip";
import { picking } from "./picks";
import type { Folding } from "./rows";
import { scaleOf, ticksOf } from "./scale";
import { stretch } from "./SpanRow";
import { traceOf, type Span } from "./spans";
import { TraceTree } from "./TraceTree";

/** It outlasts a run's page, so that the next run opens the same way. */
const usePane = create(() => ({ height: Math.round(innerHeight * 0.32), shown: true }));

/** The time now, while something is going on. */
function useNow(ticking: boolean): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setNow(Date.now()), 500);
    return () => clearInterval(timer);
  }, [ticking]);
  return now;
}

/** Returns a function that pans the canvas to a node which is out of view. */
function usePanTo() {
  const flow = useReactFlow();
  const store = useReactFlowStoreApi();
  return (path: string) => {
    const { width, height } = store.viewportStore.getState();
    const { x, y, zoom } = flow.getViewport();
    const box = flow.getNodesBounds([path]);
    // The head of a frame will do.
    const [wide, high] = [Math.min(box.width, 208), Math.min(box.height, 100)];
    const [left, top] = [box.x * zoom + x, box.y * zoom + y];
    if (left >= 0 && top >= 0 && left + wide * zoom <= width && top + high * zoom <= height) return;
    void flow.setCenter(box.x + wide / 2, box.y + high / 2, { zoom });
  };
}

/** All that the run did, as a tree beside a timeline. It goes under the run's canvas, inside the same ReactFlowProvider. */
export function TracePane() {
  const store = useFollowingStore();
  const trace = useFollowing(({ events }) => traceOf(events));
  const going = useFollowing(({ run }) => !run.finished_at);
  const dropped = useFollowing((following) => following.dropped);
  const { height, shown } = usePane();
  const [folding, setFolding] = useState<Folding>({ steps: new Map() });
  const panTo = usePanTo();
  const { root } = trace;
  const clock = useNow(going && !dropped);
  const now = going ? Math.max(clock, root.end) : root.end;
  const scale = scaleOf(root.start, now, trace.rests);
  const begun = root.children.length > 0;

  function pick(span: Span | undefined) {
    store.setState((following) => picking(following, span));
    store.getState().selection.forEach(panTo);
  }
  const fold = (all: boolean) => setFolding({ all, steps: new Map() });
  const priced = [...root.children, root].some(({ usage }) => at(usage, "usd") != null);
  return (
    <section
      className="trace nokey"
      aria-label="Trace"
      data-tokens={root.calls > 0 || undefined}
      data-cost={priced || undefined}
      style={shown ? { height } : undefined}
    >
      {shown && (
        <HeightGrip label="Height of the trace" height={height} set={(height) => usePane.setState({ height })} />
      )}
      <header>
        <h2>Trace</h2>
        <p className="help">
          {begun && counted(trace.byStep.size - 1, "step")}
          {root.calls > 0 && ` · ${usageText(root.usage)}`}
        </p>
        {shown && (
          <>
            <button className="icon" aria-label="Expand all" title="Expand all" onClick={() => fold(true)}>
              <ChevronsUpDown />
            </button>
            <button className="icon" aria-label="Collapse all" title="Collapse all" onClick={() => fold(false)}>
              <ChevronsDownUp />
            </button>
          </>
        )}
        <button className="small quiet" aria-expanded={shown} onClick={() => usePane.setState({ shown: !shown })}>
          {shown ? <ChevronDown /> : <ChevronUp />} {shown ? "Hide" : "Show"}
        </button>
      </header>
      {shown && !begun && <p className="trace-empty">{going ? "Its steps show here as they start." : ""}</p>}
      {shown && begun && (
        <>
          <div className="span trace-head" aria-hidden>
            <span className="span-name">Step</span>
            <span className="span-took">Time</span>
            <span className="span-tokens">Tokens</span>
            <span className="span-cost">Cost</span>
            <span className="span-line">
              {ticksOf(root.start, now, scale, 0.2).map((ms) => (
                <span key={ms} className="trace-tick" style={{ left: stretch(scale, root.start + ms, now).left }}>
                  {ms === 0 ? "0" : duration(ms)}
                </span>
              ))}
              <span className="trace-tick last" title="A hatched stretch is a wait, drawn shorter than it was">
                {duration(now - root.start)}
              </span>
            </span>
          </div>
          <TraceTree {...{ trace, scale, now, height, folding, setFolding, pick }} />
        </>
      )}
    </section>
  );
}
