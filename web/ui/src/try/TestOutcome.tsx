import { ArrowUpRight, Pin } from "lucide-react";
import { Link } from "react-router";
import { runAddress } from "../addresses";
import { cancelRun } from "../api/runs";
import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { Status } from "../controls/Status";
import { elapsed, Time } from "../controls/Time";
import { useAction } from "../controls/useAction";
import { Value } from "../controls/Value";
import { useDraftStore } from "../editor/draft";
import { own } from "../json";
import { Effects } from "../run/Effects";
import { useFollowing } from "../run/following";
import { Failure } from "../run/Outcome";
import { Questions } from "../run/Questions";
import { drawnPath, waitsForTime } from "../run/repeats";
import { usageText } from "../run/usage";
import { outsideResults } from "./pins";
import { useTrial, useTrialStore } from "./useTrial";

/** What came of the editor's run. Its own page has the trace. */
export function TestOutcome() {
  const run = useFollowing(({ run }) => run);
  const loaded = useTrial(({ origin }) => origin === "history");
  const { busy, error, start } = useAction();
  const alone = run.trial?.node;
  const result = alone ? own(run.nodes, alone)?.result : run.output;
  const facts = [
    alone && `Only ${alone}`,
    run.scripted ? "Scripted" : run.trial?.writes === "preview" ? "Writes previewed" : "Real writes",
    run.finished_at && elapsed(run.created_at, run.finished_at),
    run.finished_at && run.usage && run.summary.agents.length > 0 && usageText(run.usage),
  ];
  return (
    <>
      <header className="try-run">
        <span role="status" aria-label="Test status">
          <Status status={run.status} timed={waitsForTime(run, "")} />
        </span>
        <span className="help">{facts.filter(Boolean).join(" · ")}</span>
        {!run.finished_at && !loaded && (
          <button className="small" disabled={busy} onClick={() => start(() => cancelRun(run.id))}>
            Cancel run
          </button>
        )}
        <Link to={runAddress(run)}>
          Open its page <ArrowUpRight />
        </Link>
      </header>
      {error && <Notice tone="bad">{error}</Notice>}
      {loaded && <PinOffer />}
      <Obstacles />
      {result != null && (
        <Section title={alone ? `Result of ${alone}` : "Output"}>
          <Value value={result} />
        </Section>
      )}
      {run.effects.length > 0 && <Effects />}
      {run.status === "succeeded" && result == null && run.effects.length === 0 && (
        <p className="help">It gave no output. Click a node for its result.</p>
      )}
    </>
  );
}

/** What stands between a run and its answer: its questions, a wait, or its failure. */
export function Obstacles() {
  const draft = useDraftStore();
  const { error, wakes_at, pending, trial, scripted } = useFollowing(({ run }) => run);
  const dropped = useFollowing(({ dropped }) => dropped);
  return (
    <>
      {dropped && <Notice tone="warn">The connection dropped. Reconnecting…</Notice>}
      {pending.length > 0 && !scripted && trial?.writes !== "preview" && (
        <Notice tone="warn">This run is real: what you approve is sent.</Notice>
      )}
      <Questions />
      {wakes_at && (
        <p className="help">
          It waits until <Time at={wakes_at} exact />. To try what follows now, pin the node that waits.
        </p>
      )}
      {error && <Failure error={error} />}
      {error?.node && (
        <button className="small" onClick={() => draft.getState().select([drawnPath(error.node ?? "")])}>
          Open {drawnPath(error.node)}
        </button>
      )}
    </>
  );
}

function PinOffer() {
  const [draft, trial] = [useDraftStore(), useTrialStore()];
  const run = useFollowing(({ run }) => run);
  const pins = useTrial(({ pins }) => pins);
  const offered = Object.entries(outsideResults(draft.getState(), run)).filter(
    ([path, { result }]) => own(pins, path)?.result !== result,
  );
  return (
    <Notice tone="info">
      The run of <Time at={run.created_at} /> is loaded: its input is in the form, and its results are in each node’s
      panel.{" "}
      {offered.length > 0 && (
        <button
          className="small pin-offer"
          onClick={() => trial.setState({ pins: { ...pins, ...Object.fromEntries(offered) } })}
        >
          <Pin /> Pin the results of{" "}
          {offered.length > 3 ? `${offered.length} nodes` : offered.map(([path]) => path).join(", ")}
        </button>
      )}
    </Notice>
  );
}
