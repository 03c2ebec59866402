import { use } from "react";
import { useShallow } from "zustand/react/shallow";
import { MarksContext } from "../cases/marks";
import { problemText } from "../controls/ProblemLines";
import { contentsOf } from "../document/bodies";
import { asText, at, own } from "../json";
import { useScene } from "./scene";

export function NodeLabel({ path }: { path: string }) {
  const label = useScene((scene) => {
    const node = contentsOf(scene).nodes.get(path);
    const written = asText(at(node?.written, "label"));
    return written.toLowerCase() === node?.id.replaceAll("_", " ") ? "" : written;
  });
  return label && <p className="node-label">{label}</p>;
}

export function NodeSummary({ path }: { path: string }) {
  const summary = useScene((scene) => own(scene.report.nodes, path)?.summary);
  return (
    summary && (
      <p className="node-summary" title={summary}>
        {summary}
      </p>
    )
  );
}

export function NodeProblems({ path }: { path: string }) {
  const problems = useScene(useShallow((scene) => scene.report.problems.filter(({ node }) => node === path)));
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

/** A case's failure that arose at the node, or that no case runs it. */
export function NodeCases({ path }: { path: string }) {
  const mark = use(MarksContext).get(path);
  const [first] = mark?.failures ?? [];
  if (!mark || !first) return mark?.uncovered && <p className="node-note warn uncovered">No case runs it</p>;
  const cases = new Set(mark.failures.map((failure) => failure.case)).size;
  return (
    <p className="node-note bad" title={mark.failures.map((failure) => `${failure.case}: ${failure.title}`).join("\n")}>
      <span>
        <b>{cases > 1 ? `${cases} cases fail` : "A case fails"}: </b>
        {first.title.replace(`${path}: `, "")}
      </span>
    </p>
  );
}

const idOf = (path: string) => path.replace(/.*\//, "");

/** On the two nodes of a pair, which of them delivers. */
export function NodeOwnership({ path }: { path: string }) {
  const pair = useScene((scene) =>
    scene.report.channels.find(({ owner, fallback }) => fallback && (owner === path || fallback === path)),
  );
  if (!pair?.agent || !pair.fallback) return null;
  return (
    <p className="node-note tool">
      <span>
        {pair.owner === path
          ? `Delivers in place of ${idOf(pair.fallback)}`
          : `Delivers only if ${idOf(pair.agent)} answers in text`}
      </span>
    </p>
  );
}
