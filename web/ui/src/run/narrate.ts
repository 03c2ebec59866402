import type { RunEvent } from "../api/contract";
import { duration, exactTime } from "../controls/Time";
import { counted } from "../controls/words";
import { asText, at, isList, isNumber, own, toJson } from "../json";
import { usageText } from "./usage";

/** An event in words. Its subject, the event's node or else the run, goes before `says`. */
export interface Narration {
  says: string;
  /** Words of a model, a judge, a person or an error. */
  quote?: string;
  /** Data, on one line. */
  code?: string;
  /** What a call to a model took. */
  cost?: string;
  tone?: "good" | "warn" | "bad" | "info" | "tool";
  /** Bookkeeping, left out unless every event is asked for. */
  minor?: boolean;
}

const text = (value: unknown, ...keys: string[]) => asText(at(value, ...keys));

function list(value: unknown, key: string): readonly unknown[] {
  const items = at(value, key);
  return isList(items) ? items : [];
}

function excerpt(value: unknown): string | undefined {
  return value == null ? undefined : toJson(value).slice(0, 300);
}

/** To three places, never rounded up, so that a score under its threshold does not read as reaching it. */
export function score(value: unknown): string {
  return isNumber(value) ? String(Math.floor(Number(value) * 1000 + 1e-7) / 1000) : asText(value);
}

function inAWhile(data: unknown): string {
  const ms = at(data, "wait_ms");
  return typeof ms === "number" ? `, and tries again in ${(ms / 1000).toFixed(1)} s` : "";
}

const count = (value: unknown, key: string) => Number(at(value, key) ?? 0);

function cost(data: unknown): string {
  return `${text(data, "model")} · ${duration(count(data, "took_ms"))} · ${usageText(at(data, "usage"))}`;
}

/** Looks a code up, and shows one that is not known as it is. */
function wording(words: Record<string, string>) {
  return (code: string) => own(words, code) ?? code.replaceAll("_", " ");
}

const point = wording({
  before_model: "before the model",
  after_model: "after the model",
  before_tool: "before a tool",
  round_end: "at the round’s end",
});

const refusal = wording({
  unknown_tool: "there is no such tool",
  invalid_arguments: "its arguments do not fit",
  expression_failed: "an expression failed",
  held_back: "another call of its round did not succeed",
  extra_terminal: "only the first terminal call runs",
  judge_rejected: "the judge rejected it",
  rejected: "it was not approved",
  already_done: "it was done already",
  stale_evidence: "the same call has failed, and there is no new evidence",
  no_memory: "this run may not write to that memory",
  policy_blocked: "a guard blocked it",
});

const unfinished = {
  withheld: "had its response withheld by a guard",
  truncated: "had its response cut off",
  refused: "was refused by the model",
};

const callFailure =
  (whom: string, final: boolean) =>
  (data: unknown): Narration => ({
    says: `got no answer from the ${whom} (${text(data, "kind").replaceAll("_", " ")})${final ? "" : inAWhile(data)}`,
    quote: text(data, "message"),
    cost: at(data, "usage") ? cost(data) : undefined,
    tone: final ? "bad" : "warn",
  });

const failure =
  (says: string, tone: Narration["tone"] = "bad") =>
  (data: unknown): Narration => ({ says: says + inAWhile(data), quote: text(data, "error", "message"), tone });

const minor = (says: string) => (): Narration => ({ says, minor: true });

/** By operation: what it did to a key that had a value, and to one that had none. */
const stateWords = {
  get: ["read", "found nothing under"],
  set: ["replaced the value of", "set"],
  add_if_new: ["found a value already under", "added"],
  delete: ["deleted", "found nothing to delete under"],
};

function state(data: unknown): Narration {
  const did = own(stateWords, text(data, "op"))?.[at(data, "new") ? 1 : 0] ?? "used";
  return {
    says: `${did} the key “${text(data, "key")}” of this ${text(data, "scope")}`,
    code: excerpt(at(data, "value")),
  };
}

const decisions = new Map([
  ["approve", "was approved"],
  ["reject", "was rejected"],
  ["delivered", "was marked as delivered"],
  ["resend", "was told to send again"],
  ["fail", "was told to fail"],
]);

const narrators = new Map<string, (data: unknown, step: string) => Narration>(
  Object.entries({
    "run.started": (data) => ({
      says: at(data, "handoff") ? "started as a retry" : "started",
      code: excerpt(at(data, "input")),
    }),
    "run.waiting": (data) => ({
      says: list(data, "pending").length > 0 ? "waits for a person" : "waits for a time",
      minor: true,
    }),
    "run.stopping": minor("is stopping"),
    "run.finished": (data) => {
      const status = text(data, "status");
      const by = text(data, "by");
      return status === "cancelled"
        ? { says: by ? `was cancelled by ${by}` : "was cancelled" }
        : { says: status, tone: status === "succeeded" ? "good" : "bad" };
    },

    "node.started": minor("started"),
    "node.finished": (data) =>
      at(data, "port") ? { says: `left by the port ${text(data, "port")}` } : { says: "finished", minor: true },
    "node.failed": failure("failed"),
    "node.skipped": () => ({ says: "was skipped" }),

    "item.finished": (data) => ({ says: "finished", code: excerpt(at(data, "result")) }),
    "item.failed": failure("failed"),
    "wait.started": (data) => ({ says: `waits until ${exactTime(text(data, "until"))}`, tone: "info" }),
    "wait.finished": () => ({ says: "has waited, and goes on" }),
    "state.read": state,
    "state.changed": state,

    "model.responded": (data) => {
      const calls = list(data, "calls").map((call) => text(call, "name"));
      const cut = own(unfinished, text(data, "finish"));
      return {
        says: cut ?? (calls.length > 0 ? `calls ${calls.join(", ")}` : "proposes an answer"),
        quote: text(data, "text"),
        cost: cost(data),
        tone: cut ? "warn" : "info",
      };
    },
    "model.retried": callFailure("model", false),
    "model.failed": callFailure("model", true),
    "model.fallback": (data) => ({
      says: `falls back from ${text(data, "from")} to ${text(data, "to")}`,
      tone: "warn",
    }),

    "judge.responded": (data) => ({ says: "asked the judge", cost: cost(data) }),
    "judge.retried": callFailure("judge", false),
    "judge.failed": callFailure("judge", true),
    "judge.fallback": (data) => ({ says: `falls back to ${text(data, "to")} as its judge`, tone: "warn" }),
    "judge.unusable": (data) => ({ says: "got an unusable verdict", quote: text(data, "reason"), tone: "warn" }),
    "judge.scored": (data) => {
      const passed = at(data, "passed") === true;
      const marks = list(data, "criteria").map(
        (m) => `${text(m, "name")} ${score(at(m, "score"))}: ${text(m, "reason")}`,
      );
      return {
        says: `${passed ? "passed" : "did not pass"} the judge, with ${score(at(data, "score"))} against ${score(at(data, "threshold"))}`,
        quote: marks.join("\n"),
        tone: passed ? "good" : "warn",
      };
    },
    "agent.rewriting": (data) => ({
      says: `begins rewrite ${text(data, "rewrite")}`,
      // A judge's reasons are on the line before.
      quote: at(data, "cause") === "judge" ? undefined : text(data, "feedback"),
      tone: "warn",
    }),

    "agent.started": minor("began its loop"),
    "agent.prompted": minor("made its prompt"),
    "context.trimmed": (data) => ({
      says: `set aside ${counted(count(data, "results"), "tool result")} and ${counted(count(data, "turns"), "earlier turn")}, to fit the model’s context`,
      tone: "warn",
    }),
    "context.recalled": () => ({ says: "read again a result that it had set aside", tone: "tool" }),
    "guard.blocked": (data) => ({
      says: `was blocked by a guard ${point(text(data, "at"))}`,
      quote: text(data, "message"),
      tone: "bad",
    }),
    "guard.redacted": (data) => ({ says: `had text redacted by a guard ${point(text(data, "at"))}`, tone: "warn" }),
    "memory.recalled": (data) => {
      const memories = list(data, "memories");
      const of = (kind: string) => counted(memories.filter((memory) => at(memory, "kind") === kind).length, kind);
      return {
        says: `recalled ${of("lesson")} and ${of("note")} of this ${text(data, "scope")}`,
        quote: memories
          .map((memory) => text(memory, "text"))
          .filter(Boolean)
          .join("\n"),
        minor: memories.length === 0,
      };
    },
    "memory.stored": (data) => ({
      says: `kept a ${text(data, "kind")} for this ${text(data, "scope")}`,
      quote: text(data, "text"),
    }),
    "history.recalled": (data) => {
      const { length } = list(data, "turns");
      return { says: `recalled ${counted(length, "earlier turn")} of the conversation`, minor: length === 0 };
    },
    "history.stored": minor("added to the conversation"),
    "call.abandoned": failure("ran out of time, and abandoned a call"),

    "tool.listed": minor("listed its tools"),
    "tool.searched": (data) => ({
      says: `searched its tools, and found ${list(data, "promoted").map(asText).join(", ") || "none"}`,
      quote: text(data, "query"),
      tone: "tool",
    }),
    "tool.started": (data) => ({ says: "was called", code: excerpt(at(data, "args")), minor: true }),
    "tool.finished": (data) =>
      at(data, "error")
        ? failure("failed")(data)
        : {
            says: "returned",
            code: excerpt(at(data, "result", "body") ?? at(data, "result", "text") ?? at(data, "result")),
            tone: "tool",
          },
    "tool.refused": (data) => failure(`had a call refused: ${refusal(text(data, "error", "code"))}`, "warn")(data),
    "code.logged": (data) => ({
      says: `logged ${counted(list(data, "lines").length, "line")}${at(data, "truncated") ? ", and more that were not kept" : ""}`,
      quote: list(data, "lines").map(asText).join("\n"),
    }),
    "read.retried": failure("could not read", "warn"),
    "read.finished": minor("finished a read"),

    "approval.requested": (data) => ({
      says: at(data, "kind") === "in_doubt" ? "asks whether its write arrived" : "asks for approval",
      quote: at(data, "form") ? text(data, "reason") : undefined,
      tone: "warn",
    }),
    "approval.decided": (data, step) => {
      if (at(data, "expired")) return { says: "was not approved in time", tone: "bad" };
      const [decision, by] = [text(data, "decision"), text(data, "by")];
      return {
        says: `${decisions.get(decision) ?? decision}${by && ` by ${by}`}${at(data, "args") && !step.endsWith("/form") ? ", with edited arguments" : ""}`,
        quote: text(data, "reason"),
        code: excerpt(at(data, "args")),
        tone: decision === "reject" || decision === "fail" ? "bad" : "good",
      };
    },

    "effect.intended": minor("is about to send"),
    "effect.delivered": () => ({ says: "delivered", tone: "good" }),
    "effect.failed": failure("could not deliver"),
    "effect.in_doubt": failure("may or may not have delivered", "warn"),
    "effect.superseded": (data) => ({ says: `sent nothing: ${text(data, "owner")} had delivered`, tone: "tool" }),
  } satisfies Record<string, (data: unknown, step: string) => Narration>),
);

/** An event of a type that is not known here is shown by its type and its data. */
export function narrate({ type, data, step = "" }: Pick<RunEvent, "type" | "data" | "step">): Narration {
  return narrators.get(type)?.(data, step) ?? { says: type, code: excerpt(data) };
}
