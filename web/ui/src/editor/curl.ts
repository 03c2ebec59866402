import { prefix } from "../api/client";
import { toJson } from "../json";

function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A shell command that runs the graph's latest version. */
export function curlCommand(origin: string, graph: string, input: unknown): string {
  return [
    `curl ${quoted(`${origin}${prefix}/graphs/${encodeURIComponent(graph)}/runs?wait=30s`)}`,
    `-H "Authorization: Bearer $TENON_API_KEY"`,
    `-H 'Content-Type: application/json'`,
    `-d ${quoted(toJson({ input }))}`,
  ].join(" \\\n  ");
}
