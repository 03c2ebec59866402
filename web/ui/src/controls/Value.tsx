import { prettyJson } from "../json";

/** Data from a run, always as text. */
export function Value({ value }: { value: unknown }) {
  return <pre tabIndex={0}>{typeof value === "string" ? value : prettyJson(value)}</pre>;
}
