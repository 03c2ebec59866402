import type { Form, Problem } from "../api/contract";
import { at, isObject } from "../json";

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
  const words = key.replaceAll("_", " ").replace(initialisms, (word) => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}
