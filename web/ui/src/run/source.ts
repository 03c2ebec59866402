import type { RunSummary } from "../api/contract";

/** What a run ran. */
export function sourceOf({ scripted, version }: Pick<RunSummary, "scripted" | "version">): string {
  return scripted ? "Scripted" : version ? `Version ${version}` : "Draft";
}
