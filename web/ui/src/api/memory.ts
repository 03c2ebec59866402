import { api, body } from "./client";
import type { Remembered } from "./contract";
import type { paths } from "./schema";

type Route = paths["/graphs/{name}/memory"];

/** The newest memories that a filter chooses, up to that many pages of them. */
export async function listMemory(name: string, filter: Route["get"]["parameters"]["query"], pages: number) {
  const memories: Remembered[] = [];
  let cursor: string | undefined;
  do {
    const query = { ...filter, cursor, limit: 200 };
    const page = await body(api.GET("/graphs/{name}/memory", { params: { path: { name }, query } }));
    memories.push(...page.memories);
    cursor = page.next_cursor;
  } while (cursor && --pages > 0);
  return { memories, more: Boolean(cursor) };
}

export function forget(name: string, query: Route["delete"]["parameters"]["query"]) {
  return api.DELETE("/graphs/{name}/memory", { params: { path: { name }, query } });
}

export function forgetOne(name: string, id: string) {
  return api.DELETE("/graphs/{name}/memory/{id}", { params: { path: { name, id } } });
}
