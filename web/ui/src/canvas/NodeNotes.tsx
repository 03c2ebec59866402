import { useShallow } from "zustand/react/shallow";
import { problemText } from "../controls/ProblemLines";
import { Carried, Status } from "../controls/Status";
import { own } from "../json";
import { useScene } from "./scene";

export function NodeProblems({ id }: { id: string }) {
  const problems = useScene(useShallow((scene) => scene.report.problems.filter(({ node }) => node === id)));
  const worst = problems.find((problem) => !problem.warning) ?? problems[0];
  if (!worst) return null;
  return (
    <p className={worst.warning ? "node-note warn" : "node-note bad"} title={problems.map(problemText).join("\n")}>
      <span>
        {problems.length > 1 && <b>{problems.length} problems: </b>}
        {problemText(worst)}
      </span>
    </p>
  );
}

/** On the two nodes of a pair, which of them delivers. */
export function NodeOwnership({ id }: { id: string }) {
  const pair = useScene((scene) =>
    scene.report.channels.find(({ owner, fallback }) => fallback && (owner === id || fallback === id)),
  );
  if (!pair?.agent || !pair.fallback) return null;
  return (
    <p className="node-note tool">
      <span>
        {pair.owner === id ? `Delivers in place of ${pair.fallback}` : `Delivers only if ${pair.agent} answers in text`}
      </span>
    </p>
  );
}

export function NodeProgress({ id }: { id: string }) {
  const state = useScene((scene) => own(scene.run?.nodes, id));
  const stream = useScene((scene) => own(scene.streams, id)?.text);
  const stopReason = useScene((scene) => scene.run?.summary.agents.findLast(({ node }) => node === id)?.stop_reason);
  if (!state) return null;
  const reason = state.error?.code ?? (state.status === "succeeded" && stopReason);
  return (
    <div className="node-progress">
      <Status status={state.status} owner={state.owner} />
      {state.carried && <Carried />}
      {reason && <code>{reason}</code>}
      {stream && (
        <p className="node-stream">
          <span>{stream.slice(-200)}</span>
        </p>
      )}
    </div>
  );
}
