import type { Reason } from "../trace/spans";

export const reasons: Record<Reason, [tone: string, meaning: string]> = {
  recover: ["bad", "The provider failed, so the same request was made again"],
  continue: ["info", "Tool results arrived, so the model was called with them"],
  rewrite: ["warn", "The candidate was rejected, so the model was called with the feedback"],
};

export function ReasonBadge({ reason }: { reason: Reason }) {
  const [tone, meaning] = reasons[reason];
  return (
    <span className={`badge ${tone}`} title={meaning}>
      {reason}
    </span>
  );
}
