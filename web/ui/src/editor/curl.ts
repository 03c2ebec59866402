// Shell commands that start a graph with an API key.
import { prefix } from "../api/client";
import { toJson } from "../json";

export function quoted(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A curl command that posts JSON. Its options are shell text. */
export function curl(url: string, ...options: string[]): string {
  return [`curl ${quoted(url)}`, `-H 'Content-Type: application/json'`, ...options].join(" \\\n  ");
}

function withKey(url: string, body: unknown, ...options: string[]): string {
  return curl(url, `-H "Authorization: Bearer $TENON_API_KEY"`, ...options, `-d ${quoted(toJson(body))}`);
}

export function runsUrl(origin: string, graph: string): string {
  return `${origin}${prefix}/graphs/${encodeURIComponent(graph)}/runs`;
}

/** Runs the graph's latest version, and waits for it. */
export function curlCommand(origin: string, graph: string, input: unknown): string {
  return withKey(`${runsUrl(origin, graph)}?wait=30s`, { input });
}

export function streamCommand(origin: string, graph: string, input: unknown): string {
  return withKey(`${runsUrl(origin, graph)}?stream=true`, { input }, "--no-buffer");
}

export function chatCommand(origin: string, model: string): string {
  return withKey(`${origin}/v1/chat/completions`, { model, messages: [{ role: "user", content: "Hello!" }] });
}

export function mcpCommand(origin: string, name: string, args: unknown): string {
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } };
  return withKey(`${origin}/mcp`, call, `-H 'Accept: application/json, text/event-stream'`);
}
