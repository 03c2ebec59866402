import { asText, at, isList, isObject } from "../json";

/** A place in the input that holds a file, or a list of them. */
export interface FileField {
  path: string[];
  many: boolean;
  required: boolean;
  description: string;
}

/** True for type: file, and for the JSON Schema that it is written out as. */
export function isFileSchema(schema: unknown): boolean {
  const writtenOut = at(schema, "format") === "file" && at(schema, "properties", "digest") !== undefined;
  return writtenOut || [at(schema, "type")].flat().includes("file");
}

/** The files among a schema's properties, at any depth of objects. */
export function fileFields(schema: unknown, path: string[] = [], required = true): FileField[] {
  const many = isFileSchema(at(schema, "items"));
  if (many || isFileSchema(schema)) return [{ path, many, required, description: asText(at(schema, "description")) }];
  const [properties, needed] = [at(schema, "properties"), at(schema, "required")];
  return Object.entries(isObject(properties) ? properties : {}).flatMap(([key, inner]) =>
    fileFields(inner, [...path, key], required && isList(needed) && needed.includes(key)),
  );
}
