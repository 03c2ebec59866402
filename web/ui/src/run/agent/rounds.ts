// What an agent's rounds come to: why each call was made, and what each candidate scored.
import { duration } from "../../controls/Time";
import { asText, at, isList } from "../../json";
import { score } from "../narrate";
import { callsIn } from "../trace/notes";
import { dataIn, type Reason, type Span } from "../trace/spans";

const roundsOf = (agent: Span) => agent.children.filter(({ kind }) => kind === "round");

function responseOf(round: Span): unknown {
  return round.children.map((call) => dataIn(call, "model.responded")).find(Boolean);
}

export interface Call {
  round: Span;
  /** The attempt, if it recovers, and else the round. */
  span: Span;
  reason: Reason | undefined;
  why: string;
}

function whyAfter(before: Span | undefined): string {
  if (!before) return "The request";
  const cause = at(dataIn(before, "agent.rewriting"), "cause");
  const verdict = dataIn(before, "judge.scored");
  if (cause === "output_schema") return "The answer did not match output_schema";
  if (cause === "repeated") return "The judge had already rejected the same answer";
  if (cause) return `The judge gave ${score(at(verdict, "score"))}, against ${score(at(verdict, "threshold"))}`;
  return `Results of ${[...new Set(callsIn(responseOf(before)))].join(", ")}`;
}

/** The failure that an attempt ended in, if another attempt follows it. */
function recoveryAfter(attempt: Span): string | undefined {
  const failure = attempt.events[0]?.data;
  const what = `${attempt.kind === "judge" ? "The judge" : asText(at(failure, "model"))}: ${asText(at(failure, "kind")).replaceAll("_", " ")}`;
  const fallback = dataIn(attempt, `${attempt.kind}.fallback`);
  if (fallback) return `${what}. Fell back to ${asText(at(fallback, "to"))}`;
  if (!dataIn(attempt, `${attempt.kind}.retried`)) return undefined;
  return `${what}. Tried again after ${duration(Number(at(failure, "wait_ms")))}`;
}

/** Each time that the agent called a model, and why. */
export function callsOf(agent: Span): Call[] {
  return roundsOf(agent).flatMap((round, i, rounds) => [
    { round, span: round, reason: round.reason, why: whyAfter(rounds[i - 1]) },
    ...round.children.flatMap((span): Call[] => {
      const why = span.kind === "model" || span.kind === "judge" ? recoveryAfter(span) : undefined;
      return why ? [{ round, span, reason: "recover", why }] : [];
    }),
  ]);
}

export interface Mark {
  name: string;
  score: number;
  reason: string;
}

export interface Candidate {
  round: Span;
  text: string;
  passed: boolean;
  /** Absent if the judge did not see it. `feedback` then says why it was rejected. */
  verdict?: { score: number; threshold: number; marks: Mark[] };
  feedback?: string;
}

function candidateOf(round: Span): Candidate[] {
  const [scored, rewriting] = [dataIn(round, "judge.scored"), dataIn(round, "agent.rewriting")];
  if (!scored) {
    const response = responseOf(round);
    const text = asText(callsIn(response).length > 0 ? at(response, "calls") : at(response, "text"));
    return rewriting ? [{ round, text, passed: false, feedback: asText(at(rewriting, "feedback")) }] : [];
  }
  const criteria = at(scored, "criteria");
  const marks = (isList(criteria) ? criteria : []).map((mark) => ({
    name: asText(at(mark, "name")),
    score: Number(at(mark, "score")),
    reason: asText(at(mark, "reason")),
  }));
  const verdict = { score: Number(at(scored, "score")), threshold: Number(at(scored, "threshold")), marks };
  return [{ round, text: asText(at(scored, "candidate", "text")), passed: at(scored, "passed") === true, verdict }];
}

/** Those that were judged or rejected, and after them the one that a schema alone accepted or the last that it did not. */
export function candidatesOf(agent: Span): Candidate[] {
  const rounds = roundsOf(agent);
  const candidates = rounds.flatMap(candidateOf);
  const [last, end] = [rounds.at(-1), agent.events.at(-1)?.data];
  if (!last || candidates.length === 0 || candidates.at(-1)?.round === last) return candidates;
  if (agent.ending === "succeeded")
    return [...candidates, { round: last, text: asText(at(end, "result", "text")), passed: true }];
  if (at(end, "error", "code") !== "retries_exhausted") return candidates;
  const [text, feedback] = [asText(at(responseOf(last), "text")), asText(at(end, "error", "message"))];
  return [...candidates, { round: last, text, passed: false, feedback }];
}
