import type { Form, Problem } from "../api/contract";
import { capitalised } from "../controls/words";
import { asText, at, isObject } from "../json";

/** One setting, as every part of a form receives it. Setting undefined unsets it. */
export interface Setting {
  label: string;
  /** Its place among the node's settings, as problems name it: judge.criteria[0].name. */
  path: string;
  form: Form;
  required?: boolean;
  value: unknown;
  set: (value: unknown) => void;
  /** The problems at its path, and beneath it. */
  problems: readonly Problem[];
  /** The extra names that its expressions may read. */
  sees?: readonly string[];
  /** The object that holds it. */
  beside?: unknown;
}

export function isUnset(value: unknown): boolean {
  return value == null || value === "";
}

export function within({ field = "" }: Problem, path: string): boolean {
  return field === path || field.startsWith(`${path}.`) || field.startsWith(`${path}[`);
}

/**
 * An object that is written as plain text, as a class can be, stands for the part that its form names.
 * It stays plain text until another part is given.
 */
export function spelledOut(setting: Setting): Setting {
  const { form, value, set } = setting;
  const key = form["x-short"];
  if (key === undefined || value == null || isObject(value)) return setting;
  return {
    ...setting,
    value: { [key]: value },
    set: (next) => set(Object.keys(next ?? {}).some((other) => other !== key) ? next : (at(next, key) ?? "")),
  };
}

const initialisms = /\b(url|usd|api|sql|http|html|xml|json|csv|mb|pii|id)\b/g;

export function labelOf(key: string): string {
  return capitalised(key.replaceAll("_", " ").replace(initialisms, (word) => word.toUpperCase()));
}

export function isNotable({ value, problems }: Setting): boolean {
  return !isUnset(value) || problems.length > 0;
}

export function titleOf(form: Form, choice: string): string {
  return form["x-titles"]?.[form.enum?.indexOf(choice) ?? -1] ?? choice;
}

/** What holds while a setting is unset, in words. */
export function defaultOf(form: Form): string | undefined {
  if (typeof form.default === "boolean") return form.default ? "on" : "off";
  return form.default === undefined ? form["x-unset"] : titleOf(form, asText(form.default));
}

/** At its own field, a problem needs no path. */
export function atField({ problems, path, label }: Pick<Setting, "problems" | "path" | "label">): Problem[] {
  return problems.map((problem) => {
    const rest = problem.message.startsWith(path) ? problem.message.slice(path.length) : "";
    const message = rest.startsWith(": ") ? rest.slice(2) : rest.startsWith(" ") ? label + rest : problem.message;
    return { ...problem, message };
  });
}

export function freshKey(object: object, stem: string): string {
  let key = stem;
  for (let n = 2; Object.hasOwn(object, key); n++) key = `${stem}${n}`;
  return key;
}
