import { at, type JsonObject } from "../../json";
import { namesOf, type LookoutStore } from "../data/lookout";
import { isUnset } from "../setting";
import { spell, type Path } from "./paths";
import type { Syntax } from "./templates";

/** The names that a field can read, and how it spells a path of its node's data. */
export function readerOf(lookout: LookoutStore, syntax: Syntax, sees: readonly string[], beside: unknown) {
  const names = () => namesOf(lookout.getState().vantage, sees);
  if (syntax !== "code") return { names, spell: (path: Path) => (syntax === "json" ? undefined : spell(path)) };

  // Code reads only input: the setting of that name or, if it is unset, a model's arguments or else the run's input.
  const source = () => (isUnset(at(beside, "input")) ? ("args" in names() ? "args" : "input") : undefined);
  return {
    names: (): JsonObject => ({ input: at(names(), source() ?? "") ?? at(beside, "input") }),
    spell([name, ...keys]: Path) {
      if (name === source()) return spell(["input", ...keys]);
      lookout.setState({ refusal: "Code reads only its Input setting. Put this field there." });
      return undefined;
    },
  };
}
