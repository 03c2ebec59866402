import { PencilRuler } from "lucide-react";
import { useNavigate } from "react-router";
import { graphAddress } from "../addresses";
import type { Run } from "../api/contract";
import { KeepRun } from "../cases/KeepRun";
import { Toast } from "../controls/Toast";
import { useAction } from "../controls/useAction";
import { trialOf } from "../try/trial";

/** What a builder can make of a run that has come to rest: data for the draft, or a case. */
export function ReuseRun({ run }: { run: Run }) {
  const navigate = useNavigate();
  const { busy, error, start, dismiss } = useAction();
  async function load() {
    await trialOf(run.graph).getState().loadRun(run.id);
    await navigate(graphAddress(run.graph));
  }
  return (
    <div className="run-note run-tools">
      <button
        className="small"
        title="Work on the draft with this run’s input and results"
        disabled={busy}
        onClick={() => start(load)}
      >
        <PencilRuler /> Load into draft
      </button>
      {!run.scripted && !run.trial?.pinned.length && !run.trial?.node && <KeepRun key={run.status} run={run} />}
      <Toast message={error} dismiss={dismiss} />
    </div>
  );
}
