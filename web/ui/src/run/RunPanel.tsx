import { use } from "react";
import { Link } from "react-router";
import { memoryAddress } from "../addresses";
import { cancelRun } from "../api/runs";
import { Section } from "../controls/Section";
import { Status } from "../controls/Status";
import { Time } from "../controls/Time";
import { Toast } from "../controls/Toast";
import { useAction } from "../controls/useAction";
import { Value } from "../controls/Value";
import { counted } from "../controls/words";
import { DraftContext } from "../editor/draft";
import { useMay } from "../team/role";
import { Agents } from "./Agents";
import { Diagnosis } from "./Diagnosis";
import { Effects } from "./Effects";
import { useFollowing } from "./following";
import { Handoff, Limitations } from "./Handoff";
import { Journal } from "./Journal";
import { NextSteps } from "./NextSteps";
import { Failure } from "./Outcome";
import { Questions } from "./Questions";
import { waitsForTime } from "./repeats";
import { ReuseRun } from "./ReuseRun";
import { Selected } from "./Selected";
import { sourceOf } from "./source";
import { Spending } from "./Spending";

/** What needs a person comes first, then what came of the run, then how it got there. */
export function RunPanel() {
  const run = useFollowing((following) => following.run);
  const builds = useMay("builder");
  const stored = use(DraftContext) !== null;
  const edits = builds && stored;
  const { busy, error, start, dismiss } = useAction();
  const cancel = () => start(() => cancelRun(run.id));
  const limitations = run.handoff?.limitations ?? [];
  const whose = [run.user && `User ${run.user}`, run.conversation && `Conversation ${run.conversation}`].filter(
    Boolean,
  );
  return (
    <aside className="panel nokey" aria-label="Run">
      <header className="run-title">
        <span role="status" aria-label="Run status">
          <Status status={run.status} timed={waitsForTime(run, "")} />
        </span>
        {limitations.length > 0 && (
          <span className="badge warn" title={limitations.join("\n")}>
            {counted(limitations.length, "limitation")}
          </span>
        )}
        <span className="help" title={`Run ${run.id}`}>
          {sourceOf(run)} <Time at={run.created_at} />
        </span>
        {!run.finished_at && builds && (
          <button className="small" disabled={busy} onClick={cancel}>
            Cancel run
          </button>
        )}
      </header>
      <Limitations limitations={limitations} />
      {whose.length > 0 && (
        <p className="run-note help">
          {whose.join(" · ")}
          {!run.scripted && stored && (
            <>
              {" "}
              · <Link to={memoryAddress(run.graph, run.user)}>What is remembered</Link>
            </>
          )}
        </p>
      )}
      {run.status === "queued" && (
        <p className="run-note help">
          It starts when there is room for another run{run.conversation && ", and no earlier turn is running"}.
        </p>
      )}
      {run.wakes_at && (
        <p className="run-note help">
          {run.status === "waiting" && run.pending.length === 0 ? "It waits" : "A branch waits"} until{" "}
          <Time at={run.wakes_at} exact />.
        </p>
      )}
      <Questions />
      {edits && (Boolean(run.finished_at) || run.status === "waiting") && <ReuseRun run={run} />}
      <Selected />
      {run.handoff && <Handoff handoff={run.handoff} />}
      {run.error && (
        <Section title="Error">
          <Failure error={run.error} />
        </Section>
      )}
      {(run.status === "failed" || run.status === "cancelled") && <Diagnosis />}
      <Effects />
      {run.output != null && (
        <Section title="Output">
          <Value value={run.output} />
        </Section>
      )}
      <Agents />
      <Spending />
      <Journal />
      {run.scripted && run.finished_at && edits && <NextSteps />}
      <Toast message={error} dismiss={dismiss} />
    </aside>
  );
}
