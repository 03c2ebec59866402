import { Ban, Check, CircleHelp, Clock, CornerDownRight, Eye, Hand, LoaderCircle, Minus, Redo2, X } from "lucide-react";
import type { Effect, NodeState, Run } from "../api/contract";

const looks = {
  queued: ["plain", Clock],
  running: ["info", LoaderCircle],
  intended: ["info", LoaderCircle],
  waiting: ["warn", Hand],
  in_doubt: ["warn", CircleHelp],
  succeeded: ["good", Check],
  delivered: ["good", Check],
  previewed: ["info", Eye],
  failed: ["bad", X],
  cancelled: ["plain", Ban],
  skipped: ["plain", Minus],
  superseded: ["tool", CornerDownRight],
} as const;

interface Props {
  status: Run["status"] | NodeState["status"] | Effect["status"];
  /** The tool that superseded it. */
  owner?: string;
  /** How many have it. */
  count?: number;
  /** If it waits, it waits for a time and not for a person. */
  timed?: boolean;
}

/** The status of a run, a node or an effect. */
export function Status({ status, owner, count, timed }: Props) {
  const [tone, Icon] = timed && status === "waiting" ? (["info", Clock] as const) : looks[status];
  return (
    <span className={`badge ${tone}`}>
      <Icon className={Icon === LoaderCircle ? "spin" : undefined} />
      {count !== undefined && `${count.toLocaleString("en")} `}
      {status === "superseded" && owner ? `superseded by ${owner}` : status.replace("_", " ")}
    </span>
  );
}

/** Marks what a retry took over from the run before, and did not do again. */
export function Carried() {
  return (
    <span className="badge plain" title="Taken over from the run before, and not done again">
      <Redo2 /> carried
    </span>
  );
}
