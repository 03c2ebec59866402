// Edits of a JSON Schema. Each changes only the keywords that it is about, so what the rows cannot show stays as it was.
import { at, isList, isObject, renameKey, withKey, type JsonObject } from "../../json";

export const kinds = {
  string: "Text",
  number: "Number",
  integer: "Whole number",
  boolean: "Yes or no",
  choice: "Choice",
  array: "List",
  object: "Group",
  file: "File",
  any: "Anything",
};
export type Kind = keyof typeof kinds;

const combining = ["$ref", "$dynamicRef", "allOf", "anyOf", "oneOf", "not", "if", "const", "prefixItems"];

const isLine = (value: unknown) =>
  typeof value === "string" && value !== "" && value === value.trim() && !/[\r\n]/.test(value);

/** It is undefined for a schema that rows would misrepresent. */
export function kindOf(schema: unknown): Kind | undefined {
  if (!isObject(schema) || combining.some((keyword) => keyword in schema)) return undefined;
  const { type, properties = {}, required = [], description = "", enum: choices } = schema;
  if (!isObject(properties) || !isList(required) || typeof description !== "string") return undefined;
  if ((type ?? "string") === "string" && isList(choices) && choices.every(isLine)) return "choice";
  if (type === undefined) return "properties" in schema ? "object" : "any";
  return ["string", "number", "integer", "boolean", "array", "object", "file"].includes(type as string)
    ? (type as Kind)
    : undefined;
}

const shownFor: Partial<Record<Kind, string[]>> = {
  choice: ["enum"],
  array: ["items"],
  object: ["properties", "required"],
};

/** The keywords that only the JSON shows. */
export function unshown(schema: unknown, described = true): string[] {
  const kind = kindOf(schema);
  const shown = ["type", ...(described ? ["description"] : []), ...((kind && shownFor[kind]) ?? [])];
  return Object.keys(isObject(schema) ? schema : {}).filter((keyword) => !shown.includes(keyword));
}

/** What belongs to the old type goes with it. Bounds outlast a change between the two kinds of number. */
export function withKind(schema: unknown, kind: Kind): JsonObject {
  const numeric = [kind, kindOf(schema)].every((other) => other === "number" || other === "integer");
  const kept = Object.entries(isObject(schema) ? schema : {}).filter(
    ([keyword]) => keyword !== "type" && (numeric || /^(title$|description$|definitions$|\$|x-)/.test(keyword)),
  );
  const starts: Partial<Record<Kind, JsonObject>> = {
    choice: { type: "string", enum: [] },
    array: { type: "array", items: { type: "string" } },
    any: {},
  };
  return { ...(starts[kind] ?? { type: kind }), ...Object.fromEntries(kept) };
}

export function propertiesOf(schema: unknown): JsonObject {
  const properties = at(schema, "properties");
  return isObject(properties) ? properties : {};
}

export function requiredOf(schema: unknown): readonly unknown[] {
  const required = at(schema, "required");
  return isList(required) ? required : [];
}

export function withRequired(schema: unknown, name: string, required: boolean): JsonObject {
  const names = [...requiredOf(schema).filter((other) => other !== name), ...(required ? [name] : [])];
  return withKey(schema, "required", names.length > 0 ? names : undefined);
}

export function withProperty(schema: unknown, name: string, property: unknown): JsonObject {
  return withKey(schema, "properties", withKey(propertiesOf(schema), name, property));
}

export function withoutProperty(schema: unknown, name: string): JsonObject {
  return withRequired(withProperty(schema, name, undefined), name, false);
}

export function renameProperty(schema: unknown, from: string, to: string): JsonObject {
  const renamed = withKey(schema, "properties", renameKey(propertiesOf(schema), from, to));
  if (!requiredOf(schema).includes(from)) return renamed;
  return withKey(renamed, "required", [...new Set(requiredOf(schema).map((name) => (name === from ? to : name)))]);
}
