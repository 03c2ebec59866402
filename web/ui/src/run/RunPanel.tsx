import { api } from "../api/client";
import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { Status } from "../controls/Status";
import { Time } from "../controls/Time";
import { Toast } from "../controls/Toast";
import { useAction } from "../controls/useAction";
import { Value } from "../controls/Value";
import { nodesOf } from "../document/document";
import { Effects } from "./Effects";
import { useFollowing } from "./following";
import { NextSteps } from "./NextSteps";
import { Failure, NodeResult, Tallies } from "./Outcome";
import { Question } from "./Question";
import { sourceOf } from "./RunsPage";
import { Trace } from "./Trace";

/** What needs a person comes first, then what came of the run, then how it got there. */
export function RunPanel() {
  const run = useFollowing((following) => following.run);
  const dropped = useFollowing((following) => following.dropped);
  const node = useFollowing(({ selection, document }) => selection.find((id) => Object.hasOwn(nodesOf(document), id)));
  const { busy, error, start, dismiss } = useAction();
  const cancel = () => start(() => api.POST("/runs/{id}/cancel", { params: { path: { id: run.id } } }));
  return (
    <aside className="panel nokey" aria-label="Run">
      <header className="run-title">
        <span role="status" aria-label="Run status">
          <Status status={run.status} />
        </span>
        <span className="help">
          {sourceOf(run)} <Time at={run.created_at} />
        </span>
        {!run.finished_at && (
          <button className="small" disabled={busy} onClick={cancel}>
            Cancel run
          </button>
        )}
      </header>
      {dropped && (
        <div className="section">
          <Notice tone="warn">The connection dropped. Reconnecting…</Notice>
        </div>
      )}
      {run.pending.map((pending) => (
        <Question key={pending.id} run={run.id} pending={pending} />
      ))}
      {node !== undefined && <NodeResult id={node} />}
      {run.error && (
        <Section title="Error">
          <Failure error={run.error} />
        </Section>
      )}
      <Effects />
      {run.output != null && (
        <Section title="Output">
          <Value value={run.output} />
        </Section>
      )}
      <Tallies />
      <Trace />
      {run.scripted && run.finished_at && <NextSteps />}
      <Toast message={error} dismiss={dismiss} />
    </aside>
  );
}
