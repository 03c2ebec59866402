import type { Problem } from "../api/contract";

export function problemText({ message, nearest }: Problem): string {
  return nearest ? `${message} (did you mean “${nearest}”?)` : message;
}

export function ProblemLines({ problems }: { problems: readonly Problem[] }) {
  return problems.map((problem, i) => (
    <p key={i} className={problem.warning ? "problem warn" : "problem bad"}>
      {problemText(problem)}
    </p>
  ));
}
