import { Send } from "lucide-react";
import { use } from "react";
import type { Channel, Problem, Report } from "../api/contract";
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

const indexes = new WeakMap<Report["problems"], Map<string | undefined, Problem[]>>();

function problemsByNode(problems: Report["problems"]) {
  let index = indexes.get(problems);
  if (!index) {
    indexes.set(problems, (index = new Map<string | undefined, Problem[]>()));
    for (const problem of problems) index.set(problem.node, [...(index.get(problem.node) ?? []), problem]);
  }
  return index;
}

export function NodeProblems({ path }: { path: string }) {
  const problems = useScene((scene) => problemsByNode(scene.report.problems).get(path)) ?? [];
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

function deliveryOf(path: string, { owner, agent, fallback }: Channel): string {
  if (!agent) return owner === path ? "Delivers" : `Delivers through ${idOf(owner)}`;
  if (fallback === path) return `Delivers only if ${idOf(agent)} answers in text`;
  if (owner !== path) return `Delivers through ${idOf(owner)}`;
  return fallback ? `Delivers in place of ${idOf(fallback)}` : `Delivers when ${idOf(agent)} calls it`;
}

/** On a node that writes, when it is the one that delivers. A node that calls a graph speaks for those in it. */
export function NodeOwnership({ path }: { path: string }) {
  const channel = useScene(({ report: { channels, nodes, problems } }) => {
    if (!own(nodes, path)?.writes) return undefined;
    const disputed = problems.some(
      ({ code, node, fixes }) =>
        code === "ambiguous_owner" &&
        (node === path || fixes?.some(({ changes }) => changes.some((one) => one.node === path))),
    );
    const mine = channels.filter(({ owner, fallback }) => fallback === path || `${owner}/`.startsWith(`${path}/`));
    return disputed ? undefined : (mine.find(({ fallback }) => fallback) ?? mine[0]);
  });
  if (!channel) return null;
  return (
    <p className={channel.fallback ? "node-note owner tool" : "node-note owner plain"} title={`On ${channel.name}`}>
      <Send />
      <span>{deliveryOf(path, channel)}</span>
    </p>
  );
}
