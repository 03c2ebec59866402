// What the try form makes of a JSON Schema.
import { sampleOf } from "../document/sample";
import { isFileSchema } from "../document/sampleFiles";
import { propertiesOf, requiredOf } from "../form/schema/edits";
import { at, isList, isNumber, isObject } from "../json";

/** Stands in the input for text that does not parse yet, so that no run can start with an older value. */
export class Unparsed {
  constructor(
    readonly text: string,
    readonly error: string,
  ) {}
}

export function unparsedIn(value: unknown): Unparsed | undefined {
  if (value instanceof Unparsed) return value;
  return isObject(value) ? Object.values(value).map(unparsedIn).find(Boolean) : undefined;
}

export function requires(schema: unknown, key: string): boolean {
  return requiredOf(schema).includes(key);
}

export type Control = "file" | "choice" | "text" | "number" | "tick" | "group" | "json";

/** The control for a value. It is JSON wherever a plainer one would hide a part of the value. */
export function controlFor(schema: unknown, value: unknown): Control {
  const unset = value === undefined;
  const [type, choices, properties] = [at(schema, "type"), at(schema, "enum"), propertiesOf(schema)];
  if (isFileSchema(schema) || isFileSchema(at(schema, "items"))) return "file";
  if (isList(choices)) return unset || choices.includes(value) ? "choice" : "json";
  if (type === "string" && (unset || typeof value === "string")) return "text";
  if (type === "boolean" && (unset || typeof value === "boolean")) return "tick";
  if ((type === "number" || type === "integer") && (unset || isNumber(value) || value instanceof Unparsed))
    return "number";
  const fits = unset || (isObject(value) && Object.keys(value).every((key) => Object.hasOwn(properties, key)));
  return fits && Object.keys(properties).length > 0 ? "group" : "json";
}

/** What a form starts with: what the schema suggests, and nothing made up for a person to delete. */
export function suggested(schema: unknown, required = true): unknown {
  const examples = at(schema, "examples");
  const given = [isList(examples) ? examples[0] : undefined, at(schema, "default"), at(schema, "const")];
  const value = given.find((candidate) => candidate !== undefined);
  if (value !== undefined || !required) return value;
  const control = controlFor(schema, undefined);
  if (control === "file") return at(schema, "items") === undefined ? undefined : [];
  if (control !== "group") return control === "text" || control === "number" ? undefined : sampleOf(schema);
  const entries = Object.entries(propertiesOf(schema)).map(([key, inner]) => [
    key,
    suggested(inner, requires(schema, key)),
  ]);
  return Object.fromEntries(entries.filter(([, inner]) => inner !== undefined));
}
