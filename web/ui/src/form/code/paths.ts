// A field's place in data, and how an expression spells it.
import { isList, isObject, own, toJson, tryJson } from "../../json";

export type Path = readonly (string | number)[];

/** The type under which a drag carries a path. It is not plain text, so a field that takes no template refuses it. */
export const draggedPath = "application/x-tenon-path";

const keywords = new Set("and contains else endsWith false if in let matches nil not or startsWith true".split(" "));

export function spellStep(key: string | number): string {
  const plain = typeof key === "string" && /^[\p{L}_][\p{L}\p{Nd}_]*$/u.test(key) && !keywords.has(key);
  return plain ? `.${key}` : `[${toJson(key)}]`;
}

export function spell([name, ...keys]: Path): string {
  return String(name) + keys.map(spellStep).join("");
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce(
    (inner, key) =>
      isList(inner) && typeof key === "number" ? inner.at(key) : isObject(inner) ? own(inner, String(key)) : undefined,
    data,
  );
}

const word = String.raw`[\p{L}_][\p{L}\p{M}\p{Nd}_]*`;
export const quoted = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|` + "`[^`]*`";
const step = String.raw`\??\.(${word})|(?:\?\.)?\[\s*(-?\d+|${quoted})\s*\]`;
const ending = new RegExp(
  String.raw`(?<![\p{L}\p{M}\p{Nd}_.#])(?:(?<name>${word})(?<steps>(?:${step})*)\??\.)?(?<partial>${word})?$`,
  "u",
);

/** What the end of an expression is in the middle of naming: a field of base, or with an empty base a name. */
export function naming(source: string): { base: Path; partial: string } | undefined {
  if (/["'`]/.test(source.replace(new RegExp(quoted, "g"), ""))) return undefined;
  const found = ending.exec(source.slice(-400))?.groups;
  if (!found) return undefined;
  const { name, steps = "", partial = "" } = found;
  const keys = [...steps.matchAll(new RegExp(step, "gu"))].map(([, field, key = ""]) => {
    const { value } = tryJson(key);
    return field ?? (typeof value === "string" || typeof value === "number" ? value : key.slice(1, -1));
  });
  return { base: name === undefined ? [] : [name, ...keys], partial };
}
