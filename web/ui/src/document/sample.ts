import type { NodeType, Report } from "../api/contract";
import { at, isList, isObject } from "../json";
import { typeOf, type GraphDocument } from "./document";
import { isFileSchema } from "./sampleFiles";

const blanks = new Map<unknown, unknown>([
  ["string", ""],
  ["integer", 0],
  ["number", 0],
  ["boolean", false],
  ["array", []],
  ["null", null],
]);

function first(value: unknown): unknown {
  return isList(value) ? value[0] : undefined;
}

/** A value in the shape of a JSON Schema, for a person to fill in. It has no files, which are not typed. */
export function sampleOf(schema: unknown): unknown {
  const given = [first(at(schema, "examples")), at(schema, "default"), at(schema, "const"), first(at(schema, "enum"))];
  const value = given.find((candidate) => candidate !== undefined);
  if (value !== undefined) return value;
  const type = first(at(schema, "type")) ?? at(schema, "type");
  if (blanks.has(type)) return blanks.get(type);
  const properties = at(schema, "properties");
  if (!isObject(properties)) return {};
  const typed = Object.entries(properties).filter(([, inner]) => !isFileSchema(inner));
  return Object.fromEntries(typed.map(([key, inner]) => [key, sampleOf(inner)]));
}

/** The schema among the settings of the graph's entry node. */
export function inputSchema(document: GraphDocument, report: Report, types: readonly NodeType[]): unknown {
  const [entry = ""] = Object.entries(report.nodes).find(([, outline]) => outline.entry) ?? [];
  const form = types.find((type) => type.name === typeOf(document, entry))?.form;
  const [key = ""] = Object.entries(form?.properties ?? {}).find(([, field]) => field["x-kind"] === "schema") ?? [];
  return at(document, "nodes", entry, "settings", key);
}
