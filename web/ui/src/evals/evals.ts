// The API's evals, and the words for what they measure.
import { graphAddress } from "../addresses";
import type { components } from "../api/schema";

type Schemas = components["schemas"];

export type Eval = Schemas["EvalInfo"];
export type Totals = Schemas["Totals"];
export type Tally = Schemas["Tally"];
export type Row = Schemas["RowResult"];
export type Trial = Schemas["Trial"];

export function evalsAddress(name: string, id?: string): string {
  return `${graphAddress(name)}/evals${id ? `/${id}` : ""}`;
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function rateText({ pass_rate: rate }: Tally): string {
  return rate ? `${percent(rate.value)} (${percent(rate.low)} to ${percent(rate.high)})` : "not scored";
}

export function titleOf({ setup, summary }: Eval): string {
  return `${setup.file || "Data set"}: ${summary.versions.map(({ name }) => name).join(" against ")}`;
}

export const outcomeTones = { passed: "good", wrong: "bad", failed: "warn", outage: "plain" } as const;
