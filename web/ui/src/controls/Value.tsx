import { prettyJson } from "../json";
import { FileLinks } from "./FileLinks";

/** Data from a run, always as text, and a link to each file in it. */
export function Value({ value }: { value: unknown }) {
  return (
    <>
      <pre tabIndex={0}>{typeof value === "string" ? value : prettyJson(value)}</pre>
      <FileLinks value={value} />
    </>
  );
}
