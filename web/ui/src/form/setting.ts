import type { Form, Problem } from "../api/contract";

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

const initialisms = /\b(url|usd|api|sql|http|pii|id)\b/g;

export function labelOf(key: string): string {
  const words = key.replaceAll("_", " ").replace(initialisms, (word) => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}
