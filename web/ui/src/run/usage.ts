import { whole } from "../controls/words";
import { at } from "../json";

// A cost below a cent keeps its digits, so that it never reads as free.
const dollars = new Intl.NumberFormat("en", {
  style: "currency",
  currency: "USD",
  minimumFractionDigits: 2,
  maximumFractionDigits: 9,
});

export function tokensText(usage: unknown): string {
  if (usage == null) return "usage unknown";
  const tokens = (key: string) => whole.format(Number(at(usage, key)));
  const cached = at(usage, "cache_read_tokens") ? ` (${tokens("cache_read_tokens")} cached)` : "";
  return `${tokens("input_tokens")} in${cached}, ${tokens("output_tokens")} out`;
}

export function costText(usage: unknown): string {
  const usd = at(usage, "usd");
  return usd == null ? "cost unknown" : dollars.format(Number(usd));
}

const brief = new Intl.NumberFormat("en", { style: "currency", currency: "USD", maximumSignificantDigits: 2 });
const cents = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

/** A cost for a narrow column. */
export function briefCost(usage: unknown): string {
  const usd = Number(at(usage, "usd") ?? NaN);
  return Number.isNaN(usd) ? "unknown" : (usd > 0 && usd < 0.1 ? brief : cents).format(usd);
}

/** Tokens and cost. What was not reported is unknown, never 0. */
export function usageText(usage: unknown): string {
  return usage == null ? tokensText(usage) : `${tokensText(usage)} · ${costText(usage)}`;
}

/** Two usages together. What is unknown in one is unknown in the sum. */
export function sum(a: unknown, b: unknown): unknown {
  if (a == null || b == null) return undefined;
  const plus = (key: string) => Number(at(a, key) ?? 0) + Number(at(b, key) ?? 0);
  const priced = at(a, "usd") != null && at(b, "usd") != null;
  const keys = ["input_tokens", "output_tokens", "cache_read_tokens", ...(priced ? ["usd"] : [])];
  return Object.fromEntries(keys.map((key) => [key, plus(key)]));
}
