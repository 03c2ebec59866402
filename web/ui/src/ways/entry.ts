import type { Draft } from "../editor/draft";
import { at } from "../json";

/** The id of the node that runs start at. */
export function entryOf({ report }: Draft): string | undefined {
  return Object.entries(report.nodes).find(([, outline]) => outline.entry)?.[0];
}

export function entrySettings(draft: Draft): unknown {
  return at(draft.document, "nodes", entryOf(draft) ?? "", "settings");
}

export function hasTrigger(draft: Draft, trigger: "webhook" | "schedule"): boolean {
  return Boolean(at(entrySettings(draft), trigger));
}
