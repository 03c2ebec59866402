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
  /** When it last edited, in milliseconds. A pause ends the step. */
  at?: number;
}

export const noHistory: History = { past: [], future: [] };

const mostSteps = 200;
const longestPauseMs = 2000;

export function record(history: History, before: Moment, gesture: unknown, at = Date.now()): History {
  if (gesture && gesture === history.gesture && at - (history.at ?? 0) < longestPauseMs) return { ...history, at };
  return { past: [...history.past, before].slice(-mostSteps), future: [], gesture, at };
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
