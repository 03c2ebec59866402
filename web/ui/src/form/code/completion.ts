import type { Completion, CompletionSource } from "@codemirror/autocomplete";
import { api, body } from "../../api/client";
import { isList, isObject, toJson, type JsonObject } from "../../json";
import { summary } from "../data/summary";
import { naming, spell, spellStep, valueAt, type Path } from "./paths";
import { expressionAt, isJson, type Syntax } from "./templates";

/** A completion, and the text that it stands for. One that starts with a bracket takes the place of the dot. */
type Offer = Omit<Completion, "apply"> & { text: string };

let glossary: Promise<Offer[]> | undefined;

function functions(): Promise<Offer[]> {
  return (glossary ??= body(api.GET("/functions")).then(
    ({ functions }) =>
      functions.map((f) => ({ label: f.name, text: `${f.name}(`, detail: f.arguments, info: f.help, boost: -50 })),
    () => ((glossary = undefined), []),
  ));
}

const described = (value: unknown) => (value == null ? undefined : summary(value, 40));

function fieldsOf(value: unknown): Offer[] {
  const entries = isList(value) ? [...value.slice(0, 3).entries()] : isObject(value) ? Object.entries(value) : [];
  return entries.map(([key, field]) => {
    const text = spellStep(key).replace(/^\./, "");
    return { label: typeof key === "number" ? text : key, text, detail: described(field) };
  });
}

function rootsOf(names: JsonObject): Offer[] {
  const paths = Object.entries(names).flatMap(([name, value]): Path[] =>
    name === "nodes" && isObject(value) ? Object.keys(value).map((id) => [name, id]) : [[name]],
  );
  return paths.map((path) => ({ label: spell(path), text: spell(path), detail: described(valueAt(names, path)) }));
}

/** Offers the names in scope, their fields, and functions. A choice closes a {{ that is still open. */
export function completeExpressions(syntax: Syntax, names: () => JsonObject): CompletionSource {
  return async ({ state, pos, explicit }) => {
    const text = state.doc.toString();
    const span = expressionAt(syntax, text, pos);
    if (!span) return null;
    const json = isJson(syntax, text);
    const source = text.slice(span.from, pos);
    const named = naming(json ? source.replaceAll('\\"', '"') : source);
    if (!named) return null;
    const { base, partial } = named;
    const opening = syntax !== "code" && source.trim() === "";
    if (base.length === 0 && !explicit && (syntax === "code" || !(partial || opening))) return null;
    const offers =
      base.length > 0
        ? fieldsOf(valueAt(names(), base))
        : [...rootsOf(names()), ...(syntax === "code" ? [] : await functions())];
    const matching = offers.filter(({ label }) => label.toLowerCase().includes(partial.toLowerCase()));
    if (!explicit && matching.some((offer) => offer.text === partial)) return null;
    const options = matching.map(({ text: chosen, ...offer }): Completion => ({
      ...offer,
      apply(view, _, from, to) {
        const before = view.state.sliceDoc(Math.max(from - 2, 0), from);
        if (chosen.startsWith("[") && before !== "?.") from--;
        const insert = (before === "{{" ? " " : "") + (json ? toJson(chosen).slice(1, -1) : chosen);
        const closing = (chosen.endsWith("(") ? ")" : "") + (span.closed ? "" : " }}");
        const selection = { anchor: from + insert.length };
        view.dispatch({ changes: { from, to, insert: insert + closing }, selection, userEvent: "input.complete" });
      },
    }));
    return { from: pos - partial.length, options };
  };
}
