import { Check, Circle, FlaskConical, LoaderCircle, Play, X } from "lucide-react";
import { deleteCase } from "../api/cases";
import type { CaseHeading, CaseList, CaseResult } from "../api/contract";
import { DeleteButton } from "../controls/DeleteButton";
import { Notice } from "../controls/Notice";
import { useDraft, useDraftStore } from "../editor/draft";
import { usePlay } from "../run/Cases";
import { useMay } from "../team/role";
import { Failures } from "./Failures";
import { adoptCases, fails } from "./tested";

const looks = {
  running: ["info", LoaderCircle],
  passed: ["good", Check],
  failed: ["bad", X],
  "not run": ["plain", Circle],
} as const;

interface Props {
  heading: CaseHeading;
  list: CaseList;
  result?: CaseResult;
  running: boolean;
  run: () => void;
  /** Opens the fixture's text at a line. */
  open: (line: number) => void;
}

export function CaseRow({ heading: { name, line, playable }, list, result, running, run, open }: Props) {
  const store = useDraftStore();
  const graph = useDraft((draft) => draft.stored.name);
  const { play, busy, error } = usePlay({ graph, before: store.getState().save });
  const state = running ? "running" : !result ? "not run" : fails(result) ? "failed" : "passed";
  const [tone, Icon] = looks[state];
  const builds = useMay("builder");
  const title = name || `The case on line ${line}`;
  if (!builds)
    return (
      <li>
        <header>{title}</header>
      </li>
    );
  return (
    <li aria-label={name}>
      <header>
        <span className={`case-state ${tone}`} role="img" aria-label={state} title={state}>
          <Icon className={running ? "spin" : undefined} />
        </span>
        <button className="link case-name" title="Edit this case" onClick={() => open(line)}>
          {title}
        </button>
        <button className="icon" aria-label={`Run ${name}`} title="Run this case" disabled={!name} onClick={run}>
          <FlaskConical />
        </button>
        <button
          className="icon"
          aria-label={`Play ${name}`}
          title="Play it, and make its decisions yourself"
          disabled={!playable || busy}
          onClick={() => play(name)}
        >
          <Play />
        </button>
        <DeleteButton
          name={name}
          consequence={
            list.cases.length > 1 ? "The other cases stay as they are." : "The fixture goes with its last case."
          }
          action={async () => adoptCases(store, await deleteCase(graph, name, list.revision))}
        />
      </header>
      {error && <Notice tone="bad">{error}</Notice>}
      {state === "passed" && result?.crashes && <p className="help">It holds through {result.crashes} crashes.</p>}
      {result && <Failures result={result} open={open} />}
    </li>
  );
}
