import { useId } from "react";
import type { Outline } from "../api/contract";
import { ProblemLines } from "../controls/ProblemLines";
import { at } from "../json";
import { Explanation } from "./Frames";
import { atField, isUnset, type Setting } from "./setting";

const answers = [
  ["read", "It only reads", "Nothing changes outside"],
  ["write", "It writes", "It sends or changes something"],
] as const;

/** Asks whether a node reads or writes. Unanswered, it shows what the server takes it for. */
export function EffectField({ writes, ...setting }: Setting & { writes: boolean }) {
  const { form, value, set } = setting;
  const name = useId();
  const chosen = isUnset(value) ? (writes ? "write" : "read") : value;
  return (
    <fieldset className="field many">
      <legend>Does it read or write?</legend>
      {!isUnset(value) && (
        <div className="corner">
          <button className="link" onClick={() => set(undefined)}>
            Use the default
          </button>
        </div>
      )}
      <div className="answers">
        {answers.map(([effect, title, meaning]) => (
          <label key={effect}>
            <input
              type="radio"
              name={name}
              checked={chosen === effect}
              onChange={() => set(effect === form.default ? undefined : effect)}
            />
            <b>{title}</b>
            <small>{meaning}</small>
          </label>
        ))}
      </div>
      <ProblemLines problems={atField(setting)} />
      <p className="help">
        <Explanation form={form} withDefault />
      </p>
    </fieldset>
  );
}

function consequencesOf({ writes, is_tool }: Outline, settings: unknown): string[] {
  const approval = at(settings, "approval");
  const asks = approval === "always" || (approval !== "never" && writes && is_tool);
  const first = asks ? "A person approves each request before it is sent." : "It is sent without asking anyone.";
  if (!writes) return [first, "After a fault or a restart it may be sent again."];
  const doubt = at(settings, "on_doubt") === "fail" ? "the node fails" : "the run waits for a person to check";
  return at(settings, "idempotent") === true
    ? [first, "If it is unclear whether it arrived, it can be sent again with the same key."]
    : [first, "Tenon never repeats it by itself.", `If it is unclear whether it arrived, ${doubt}.`];
}

/** What follows from reading or writing, with the settings as they stand. */
export function Consequences({ outline, settings }: { outline: Outline; settings: unknown }) {
  return (
    <ul className={outline.writes ? "consequences warn" : "consequences plain"} aria-label="What follows">
      {consequencesOf(outline, settings).map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}
