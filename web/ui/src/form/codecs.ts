// How the text in a field stands for a setting's value. Empty text is always unset.
import type { Form } from "../api/contract";
import { Unfinished } from "../document/unfinished";
import { asText, isNumber, prettyJson, toJson, tryJson } from "../json";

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

export function opensAsJson(text: string): boolean {
  return /^\s*(\{(?!\{)|\[|")/.test(text);
}

/** JSON, or else a template without quotes. Text that opens as JSON does must be JSON. */
export const valueCodec: Codec = {
  show: (value) => (typeof value === "string" && valueCodec.read(value) === value ? value : jsonCodec.show(value)),
  read(text) {
    const value = jsonCodec.read(text);
    return value instanceof Unfinished && !opensAsJson(text) ? text : value;
  },
};

/** One value in a row: text, unless it is a number, true, false or null. Quotes make text of those, and otherwise stay. */
function scalarCodec(takes: (text: string, value: unknown) => boolean): Codec {
  function read(text: string): unknown {
    const { value } = tryJson(text);
    if (typeof value === "string") return read(value) === value ? text : value;
    return (isNumber(value) || typeof value === "boolean" || value === null) && takes(text, value) ? value : text;
  }
  return { read, show: (value) => (typeof value === "string" && read(value) === value ? value : toJson(value)) };
}

export const entryCodec = scalarCodec(() => true);

/** For a header or a query, which is sent as text: version 2.0 must not become 2. */
export const spelledEntryCodec = scalarCodec((text, value) => toJson(value) === text);

export function codecOf(form: Form): Codec {
  if (form.type === "string") return textCodec;
  if (form.type === "integer" || form.type === "number") return numberCodec;
  return form.type === undefined && form["x-kind"] !== "schema" ? valueCodec : jsonCodec;
}
