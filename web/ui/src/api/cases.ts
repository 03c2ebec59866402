import { api, body } from "./client";

export function listCases(name: string) {
  return body(api.GET("/graphs/{name}/cases", { params: { path: { name } } }));
}

/** Saves over that revision only, where "" is no fixture, and otherwise is refused with 412. */
export function saveFixture(name: string, text: string, revision: string) {
  const header = revision ? { "If-Match": `"${revision}"` } : ({ "If-None-Match": "*" } as const);
  const params = { path: { name }, header };
  return body(api.PUT("/graphs/{name}/fixture", { params, body: text, bodySerializer: () => text }));
}

export function deleteFixture(name: string, revision: string) {
  return api.DELETE("/graphs/{name}/fixture", { params: { path: { name }, header: { "If-Match": `"${revision}"` } } });
}

export function deleteCase(name: string, which: string, revision: string) {
  const params = { path: { name }, query: { case: which }, header: { "If-Match": `"${revision}"` } };
  return body(api.DELETE("/graphs/{name}/cases", { params }));
}
