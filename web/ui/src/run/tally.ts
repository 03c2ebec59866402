import type { NodeState } from "../api/contract";
import { at, isObject, type JsonObject } from "../json";

export interface Tally {
  stopReason: string;
  counts: JsonObject;
}

/** Why a node's loop stopped and what it counted, for any node that reports these. */
export function tallyOf({ result, error }: NodeState): Tally | undefined {
  const reported = error ? error.details : result;
  const [stopReason, counts] = [at(reported, "stop_reason"), at(reported, "counts")];
  return typeof stopReason === "string" && isObject(counts) ? { stopReason, counts } : undefined;
}
