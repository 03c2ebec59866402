import type { RunSummary } from "../api/contract";

/** What a run ran. */
export function sourceOf({ scripted, version, trial }: Pick<RunSummary, "scripted" | "version" | "trial">): string {
  return scripted ? "Scripted" : trial ? "Test" : version ? `Version ${version}` : "Draft";
}
