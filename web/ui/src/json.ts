// The canvas's only JSON codec. A number that a double cannot hold is a LosslessNumber.
import { isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";

export type JsonObject = Readonly<Record<string, unknown>>;

/** Throws a SyntaxError that names the position. */
export function parseJson(text: string): unknown {
  return parse(text, null, (digits) => (fitsDouble(digits) ? Number(digits) : new LosslessNumber(digits)));
}

/** Matches wherever a number could be one that a double does not hold, and at times within a string. */
const longNumber = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]+[eE])/;

/** parseJson for long texts that the server wrote. It is several times as fast, but lets a repeated key pass. */
export function parseQuickly(text: string): unknown {
  // eslint-disable-next-line no-restricted-globals -- No number in it can be rounded.
  return longNumber.test(text) ? parseJson(text) : JSON.parse(text);
}

// An integer such as 1e21 written in full fits, but would come back with an exponent.
// A fraction fits if it comes back as it was written, as each that the server computes does.
function fitsDouble(digits: string): boolean {
  return /^-?\d+$/.test(digits)
    ? Number.isSafeInteger(Number(digits))
    : String(Number(digits)) === digits || isSafeNumber(digits);
}

export function toJson(value: unknown): string {
  return stringify(value) ?? "null";
}

export function prettyJson(value: unknown): string {
  return stringify(value, null, 2) ?? "null";
}

/** Parses text that a person typed. */
export function tryJson(text: string): { value: unknown; error?: undefined } | { value?: undefined; error: string } {
  try {
    return { value: parseJson(text) };
  } catch (error) {
    return { error: `This is not JSON: ${(error as SyntaxError).message}.` };
  }
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value);
}

export function isNumber(value: unknown): value is number | LosslessNumber {
  return typeof value === "number" || value instanceof LosslessNumber;
}

/** Looks a key up without reaching the prototype, since a node may be named "constructor". */
export function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** The value under a path of keys, if there is one. */
export function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isObject(inner) ? own(inner, key) : undefined), value);
}

/** A string as it is, nothing as "", and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : value == null ? "" : toJson(value);
}

/** A copy with the key set in its place, or removed if the value is undefined. */
export function withKey(object: unknown, key: string, value: unknown): JsonObject {
  const entries = Object.entries({ ...(isObject(object) ? object : {}), [key]: value });
  return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined));
}

/** A copy with the value under a path of keys set, or removed if it is undefined. */
export function withPath(value: unknown, [key, ...rest]: [string, ...string[]], leaf: unknown): JsonObject {
  const [next, ...deeper] = rest;
  return withKey(value, key, next === undefined ? leaf : withPath(at(value, key), [next, ...deeper], leaf));
}

/** A copy with one key renamed in its place. */
export function renameKey<T>(object: Readonly<Record<string, T>>, from: string, to: string): Record<string, T> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key === from ? to : key, value]));
}

/**
 * Returns next, with every part that equals the same part of previous replaced by that part.
 * A subscriber to a part then hears only of real changes.
 */
export function share<T>(previous: unknown, next: T): T {
  if (previous === next) return next;
  if (isList(previous) && isList(next)) {
    const items = next.map((item, i) => share(previous[i], item));
    const equal = items.length === previous.length && items.every((item, i) => item === previous[i]);
    return (equal ? previous : items) as T;
  }
  if (isObject(previous) && isObject(next)) {
    const entries = Object.entries(next).map(([key, value]) => [key, share(own(previous, key), value)] as const);
    const equal =
      entries.length === Object.keys(previous).length && entries.every(([key, value]) => value === own(previous, key));
    return (equal ? previous : Object.fromEntries(entries)) as T;
  }
  return isNumber(previous) && isNumber(next) && String(previous) === String(next) ? (previous as T) : next;
}

/** Deep equality, whatever the order of keys. */
export function same(a: unknown, b: unknown): boolean {
  return share(a, b) === a;
}
