import { asText, at, isList } from "../../json";
import { score } from "../narrate";
import { dataIn, type Span } from "./spans";

const words = (code: unknown) => asText(code).replaceAll("_", " ");

/** The names of the tools that a model's response calls. */
export function callsIn(response: unknown): string[] {
  const calls = at(response, "calls");
  return isList(calls) ? calls.map((call) => asText(at(call, "name"))) : [];
}

/** A few words on how a span went, if its name and icon do not say it all. */
export function noteOf(span: Span): string {
  if (span.carried) return "carried";
  const last = span.events.at(-1)?.data;
  switch (span.kind) {
    case "round": {
      const verdict = dataIn(span, "judge.scored");
      return verdict ? `${at(verdict, "passed") ? "passed" : "rejected"} with ${score(at(verdict, "score"))}` : "";
    }
    case "model":
    case "judge": {
      const first = span.events[0]?.data;
      if (span.ending === "failed") return words(at(first, "kind"));
      if (span.kind === "judge") return "";
      return callsIn(first).length > 0 ? `calls ${callsIn(first).join(", ")}` : asText(at(first, "text")).slice(0, 200);
    }
    case "question":
      if (!span.ending) return "waits for a person";
      if (span.ending === "cancelled") break;
      return at(last, "expired") ? "expired" : [at(last, "decision"), at(last, "by")].filter(Boolean).join(" · ");
  }
  if (dataIn(span, "effect.previewed")) return "previewed, not sent";
  if (at(last, "pinned")) return "pinned";
  if (span.ending === "failed") return asText(at(last, "error", "message")).slice(0, 200);
  if (span.ending === "superseded") return `superseded by ${asText(at(last, "owner"))}`;
  if (span.ending !== "succeeded") return words(span.ending);
  return at(last, "port") ? `left by ${asText(at(last, "port"))}` : "";
}
