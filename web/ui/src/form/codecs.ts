// How the text in a field stands for a setting's value. Empty text is always unset.
import type { Form } from "../api/contract";
import { Unfinished } from "../document/unfinished";
import { asText, isNumber, prettyJson, tryJson } from "../json";

export interface Codec {
  show: (value: unknown) => string;
  read: (text: string) => unknown;
}

export const textCodec: Codec = { show: asText, read: (text) => text || undefined };

/** What is not a number is kept as text, for the check to name. */
export const numberCodec: Codec = {
  show: asText,
  read(text) {
    if (!text.trim()) return undefined;
    const { value } = tryJson(text.trim().replace(/^\./, "0.").replace(/\.$/, ""));
    return isNumber(value) ? value : text;
  },
};

export const jsonCodec: Codec = {
  show: (value) => (value instanceof Unfinished ? value.text : value == null ? "" : prettyJson(value)),
  read(text) {
    if (!text.trim()) return undefined;
    const { value, error } = tryJson(text);
    return error === undefined ? value : new Unfinished(text, error);
  },
};

/** JSON, or else a template without quotes. Text that opens as JSON does must be JSON. */
export const valueCodec: Codec = {
  show: (value) => (typeof value === "string" && valueCodec.read(value) === value ? value : jsonCodec.show(value)),
  read(text) {
    const value = jsonCodec.read(text);
    return value instanceof Unfinished && !/^\s*(\{(?!\{)|\[|")/.test(text) ? text : value;
  },
};

export function codecOf(form: Form): Codec {
  if (form.type === "string") return textCodec;
  if (form.type === "integer" || form.type === "number") return numberCodec;
  return form.type === undefined && form["x-kind"] !== "schema" ? valueCodec : jsonCodec;
}
