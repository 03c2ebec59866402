import type { Eval } from "./evals";

const tones = { running: "info", finished: "good", cancelled: "plain", interrupted: "warn" };

export function EvalStatus({ of: { status, stopping } }: { of: Eval }) {
  return <span className={`badge ${tones[status]}`}>{stopping ? "stopping" : status}</span>;
}
