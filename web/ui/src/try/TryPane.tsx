import { ChevronsDownUp, ChevronsUpDown, Pin, X, Zap } from "lucide-react";
import { useEffect, useState } from "react";
import { mod } from "../controls/keys";
import { useDraft, useDraftStore } from "../editor/draft";
import { toJson } from "../json";
import { useMay } from "../team/role";
import { Chat } from "./Chat";
import { Refused } from "./Refused";
import { Shown } from "./Shown";
import { livePins } from "./start";
import { TestOutcome } from "./TestOutcome";
import { showNewest } from "./trial";
import { TryForm, tryFormId } from "./TryForm";
import { useTrial, useTrialStore } from "./useTrial";
import { WritesChoice, WritesNote } from "./Writes";

/** Under the editor's canvas: the form of a test run and what came of it, or a chat. */
export function TryPane() {
  const [draft, trial] = [useDraftStore(), useTrialStore()];
  const pane = useTrial(({ pane }) => pane);
  const run = useTrial(({ origin, shown }) => origin && shown);
  const starting = useTrial(({ starting }) => starting);
  const refused = useTrial(({ refusal }) => refusal !== undefined);
  const real = useTrial(({ writes }) => writes === "real");
  const [tall, setTall] = useState(false);
  const may = useMay("builder");
  // The editor works without a run's data.
  useEffect(() => void showNewest(draft.getState().stored.name).catch(() => undefined), [draft]);

  const outcome = pane === "run" && !refused && <TestOutcome />;
  const shown = run && (
    <Shown key={run.id} run={run}>
      {outcome}
    </Shown>
  );
  const open = pane !== undefined && may;
  const tab = (to: typeof pane, title: string) => (
    <button aria-pressed={pane === to} onClick={() => trial.setState({ pane: to, refusal: undefined })}>
      {title}
    </button>
  );
  // It stays mounted while it is closed, so that the node panel still hears how the run goes.
  return (
    <section className={tall ? "try-pane tall nokey" : "try-pane nokey"} aria-label="Try" hidden={!open}>
      {open && (
        <>
          <header>
            <div className="way-tabs" role="group" aria-label="How to try">
              {tab("run", "Test run")}
              {tab("chat", "Chat")}
            </div>
            <WritesChoice />
            {pane === "run" && (
              <button
                form={tryFormId}
                className={real ? "primary real" : "primary"}
                aria-disabled={starting}
                title={`${mod}+Enter`}
              >
                <Zap /> Start run
              </button>
            )}
            <button
              className="icon"
              aria-label={tall ? "Make the pane smaller" : "Make the pane taller"}
              onClick={() => setTall(!tall)}
            >
              {tall ? <ChevronsDownUp /> : <ChevronsUpDown />}
            </button>
            <button className="icon" aria-label="Close the pane" onClick={() => trial.setState({ pane: undefined })}>
              <X />
            </button>
          </header>
          <div className="try-notes">
            <WritesNote />
            <PinList />
          </div>
        </>
      )}
      <div className={pane === "run" ? "try-body two" : "try-body"}>
        {open && (pane === "run" ? <TryForm /> : <Chat />)}
        <div className="try-outcome" role="region" aria-label="Outcome" tabIndex={0} hidden={pane !== "run"}>
          {pane === "run" && (refused ? <Refused /> : !run && <NoRunYet />)}
          {shown}
        </div>
      </div>
    </section>
  );
}

function NoRunYet() {
  const madeUp = useDraft(({ document }) => /https?:\/\/[^/"]+\.example[/"]/.test(toJson(document.nodes)));
  return (
    <div className="try-empty">
      <h3>Nothing has been tried yet</h3>
      <p>
        Fill in the input, and press <kbd>{mod}</kbd> <kbd>Enter</kbd>. The run shows on the canvas, and its outcome
        here.
      </p>
      {madeUp && <p>Addresses that end in .example are made up. Give those nodes your own, or pin their results.</p>}
    </div>
  );
}

function PinList() {
  const trial = useTrialStore();
  const pins = useTrial(({ pins }) => pins);
  const paths = useDraft((draft) => Object.keys(livePins(draft, pins)).join(", "));
  if (!paths) return null;
  return (
    <p className="pin-list tool">
      <Pin /> <span title={paths}>Pinned: {paths}</span>
      <button className="link" onClick={() => trial.setState({ pins: {} })}>
        Unpin all
      </button>
    </p>
  );
}
