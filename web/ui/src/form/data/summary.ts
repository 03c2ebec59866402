import { counted } from "../../controls/words";
import { isList, isObject, toJson } from "../../json";

/** A value in a few words, or the start of it. */
export function summary(value: unknown, length: number): string {
  if (isList(value)) return counted(value.length, "item");
  if (isObject(value)) return counted(Object.keys(value).length, "field");
  if (typeof value !== "string") return value == null ? "nil" : toJson(value);
  return `“${value.length > length ? `${value.slice(0, length).replace(/\p{Cs}$/u, "")}…` : value}”`;
}
