import { withKey, type JsonObject } from "../json";
import { api, body } from "./client";

export function getDraft(name: string) {
  return body(api.GET("/graphs/{name}", { params: { path: { name } } }));
}

/** Saves over that revision only, and otherwise is refused with 412. */
export function saveDraft(name: string, document: JsonObject, revision: number) {
  const header = { "If-Match": `"${revision}"` };
  return body(api.PUT("/graphs/{name}", { params: { path: { name }, header }, body: document }));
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
