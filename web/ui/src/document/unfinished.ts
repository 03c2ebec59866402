import type { Problem } from "../api/contract";
import { at, isList, isObject } from "../json";
import { contentsOf, ownPart, type Types } from "./bodies";
import type { GraphDocument } from "./document";

/**
 * Text that is meant as JSON and does not parse yet. It stands in the document, so it outlives
 * its form and counts as unsaved work. A check sees it as unset, and a save refuses it.
 */
export class Unfinished {
  constructor(
    readonly text: string,
    readonly error: string,
  ) {}

  toJSON() {
    return null;
  }
}

function find(value: unknown, node: string, field: string): Problem[] {
  if (value instanceof Unfinished) return [{ code: "unfinished_json", message: value.error, node, field }];
  if (isList(value)) return value.flatMap((item, i) => find(item, node, `${field}[${i}]`));
  if (!isObject(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => find(inner, node, field ? `${field}.${key}` : key));
}

export function unfinishedProblems(document: GraphDocument, types: Types): Problem[] {
  const { nodes } = contentsOf({ document, types });
  return [...nodes.values()].flatMap((node) => find(at(ownPart(node), "settings"), node.path, ""));
}

/** Why a document cannot be written out as it stands, if it cannot. */
export function unfinishedRefusal(document: GraphDocument, types: Types): string | undefined {
  const [first] = unfinishedProblems(document, types);
  return first && `${first.field ?? ""} of ${first.node ?? ""} needs mending. ${first.message}`;
}

/** For what would write a document out, and so lose such text. It throws the refusal, after a lead. */
export function requireFinished({ document, types }: { document: GraphDocument; types: Types }, lead: string) {
  const refusal = unfinishedRefusal(document, types);
  if (refusal) throw new Error(`${lead} ${refusal}`);
}
