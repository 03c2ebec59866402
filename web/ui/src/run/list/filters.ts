// The filters of a list of runs, as its URL holds them.
import { api, body } from "../../api/client";
import type { Run } from "../../api/contract";
import { own } from "../../json";

export const filterNames = [
  "search",
  "graph",
  "status",
  "version",
  "user",
  "conversation",
  "time",
  "since",
  "until",
] as const;
export type Filters = Record<(typeof filterNames)[number], string>;

export const statuses: readonly Run["status"][] = ["queued", "running", "waiting", "succeeded", "failed", "cancelled"];

const hour = 3_600_000;
export const periods = {
  hour: ["Last hour", hour],
  day: ["Last 24 hours", 24 * hour],
  week: ["Last 7 days", 7 * 24 * hour],
  month: ["Last 30 days", 30 * 24 * hour],
} as const;

export function filtersIn(params: URLSearchParams): Filters {
  return Object.fromEntries(filterNames.map((name) => [name, params.get(name) ?? ""])) as Filters;
}

/** The query of a URL. With no cursor, it is the first page's. */
export function queryWith(filters: Filters & { cursor?: string }): string {
  return `?${String(new URLSearchParams(Object.entries(filters).filter(([, value]) => value)))}`;
}

/** How many empty pages are passed over before the user is asked whether to look further. */
const patience = 10;

/** Reads a page. The server looks at a bounded stretch of runs for each, so this goes on past those with no match. */
export async function findRuns(filters: Filters, cursor: string | undefined, signal?: AbortSignal) {
  const given = (text: string) => text || undefined;
  const period = own<readonly [string, number]>(periods, filters.time);
  const query = {
    search: given(filters.search.trim()),
    graph: given(filters.graph),
    status: given(filters.status) as Run["status"] | undefined,
    version: filters.version ? Number(filters.version) : undefined,
    user: given(filters.user.trim()),
    conversation: given(filters.conversation.trim()),
    since: period ? new Date(Date.now() - period[1]).toISOString() : given(filters.since),
    until: given(filters.until),
  };
  for (let reads = 1; ; reads++) {
    const page = await body(api.GET("/runs", { params: { query: { ...query, cursor } } }));
    cursor = page.next_cursor;
    if (page.runs.length > 0 || !cursor || reads === patience || signal?.aborted) return { ...page, reads };
  }
}
