// Undo and redo. Documents share what they do not change, so a step is simply the document before it.
import type { GraphDocument } from "../document/document";

export interface Moment {
  document: GraphDocument;
  selection: readonly string[];
}

export interface History {
  past: readonly Moment[];
  future: readonly Moment[];
  /** What made the last step. Further edits by the same gesture join that step. */
  gesture?: unknown;
}

export const noHistory: History = { past: [], future: [] };

const mostSteps = 200;

export function record(history: History, before: Moment, gesture: unknown): History {
  if (gesture && gesture === history.gesture) return history;
  return { past: [...history.past, before].slice(-mostSteps), future: [], gesture };
}

/** The moment to return to, and the history from there, if there is a step that way. */
export function travel({ past, future }: History, now: Moment, way: "back" | "forth") {
  const moment = (way === "back" ? past : future).at(-1);
  const history: History =
    way === "back"
      ? { past: past.slice(0, -1), future: [...future, now] }
      : { past: [...past, now], future: future.slice(0, -1) };
  return moment && { ...moment, history };
}
