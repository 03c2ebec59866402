import type { components } from "../api/schema";

/** What the view of each way in is given. */
export interface WayProps {
  name: string;
  facts: components["schemas"]["Ways"];
  /** The input that its commands send. */
  input: unknown;
  close: () => void;
}
