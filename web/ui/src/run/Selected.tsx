import { useEffect, useEffectEvent, useRef } from "react";
import { contentsOf } from "../document/bodies";
import { useFollowing } from "./following";
import { NodeResult } from "./Outcome";
import { drawnPath } from "./repeats";
import { isDrawn, pickedSpan } from "./trace/picks";
import { StepDetail } from "./trace/StepDetail";

/** What is selected, on the canvas or in the trace. */
export function Selected() {
  const node = useFollowing((following) =>
    following.selection.map((id) => contentsOf(following).nodes.get(id)).find(Boolean),
  );
  const step = useFollowing((following) => {
    const span = following.step === undefined ? undefined : pickedSpan(following);
    return span && !isDrawn(following, span) ? span.step : undefined;
  });
  const asks = useFollowing(({ run }) =>
    run.pending.some((pending) => `${drawnPath(pending.node)}/`.startsWith(`${node?.path ?? ""}/`)),
  );
  const top = useRef<HTMLDivElement>(null);
  // The panel may be scrolled away, or full of questions. If one is this node's, that stays in view.
  const reveal = useEffectEvent(() => asks || top.current?.scrollIntoView({ block: "nearest" }));
  useEffect(() => void reveal(), [node?.path, step]);
  if (!node && !step) return null;
  return (
    <>
      <div ref={top} className="reveal" />
      {step ? <StepDetail key={step} step={step} /> : node && <NodeResult key={node.path} node={node} />}
    </>
  );
}
