import { withKey, type JsonObject } from "../json";
import { api, body } from "./client";

export function getDraft(name: string) {
  return body(api.GET("/graphs/{name}", { params: { path: { name } } }));
}

/** A save that hangs would hold up every later one. */
const longestSaveMs = 30_000;

/** Saves over that revision only, and otherwise is refused with 412. In place, stored YAML keeps its comments. */
export function saveDraft(name: string, document: JsonObject, revision: number, inPlace = false) {
  const params = { path: { name }, header: { "If-Match": `"${revision}"` }, query: { in_place: inPlace || undefined } };
  return body(api.PUT("/graphs/{name}", { params, body: document, signal: AbortSignal.timeout(longestSaveMs) }));
}

/** Stores a file as a new graph, byte for byte but for its name. */
export function importGraph(name: string, file: Blob | string) {
  return body(api.POST("/graphs/{name}/import", { params: { path: { name } }, body: "", bodySerializer: () => file }));
}

export function exportGraph(name: string, format: "yaml" | "json") {
  return body(api.GET("/graphs/{name}/export", { params: { path: { name }, query: { format } }, parseAs: "text" }));
}

/** Reads YAML or JSON. */
export async function parseFile(file: Blob | string) {
  return (await body(api.POST("/parse", { body: "", bodySerializer: () => file }))).value;
}

/** `ids` has each new id under its node's path. */
export function renameNodes(document: JsonObject, ids: Record<string, string>) {
  return body(api.POST("/rename", { body: { document, ids } }));
}

export function listVersions(name: string) {
  return body(api.GET("/graphs/{name}/versions", { params: { path: { name } } }));
}

export function getVersion(name: string, n: number) {
  return body(api.GET("/graphs/{name}/versions/{n}", { params: { path: { name, n } } }));
}

/** Stores a document under a name that no graph has yet. */
export function createGraph(name: string, document: JsonObject) {
  const params = { path: { name }, header: { "If-None-Match": "*" } } as const;
  return body(api.PUT("/graphs/{name}", { params, body: withKey(document, "name", name) }));
}

export function checkDocument(document: JsonObject) {
  return body(api.POST("/check", { body: document }));
}

export function playCase(name: string, which: string) {
  return body(api.POST("/graphs/{name}/play", { params: { path: { name } }, body: { case: which } }));
}
