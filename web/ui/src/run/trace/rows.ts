import type { Span } from "./spans";

/** A span as a line of the tree. */
export interface Row {
  span: Span;
  /** From 1. */
  level: number;
  /** Its place among its parent's children, from 1. */
  place: number;
  /** Undefined if it has no children. */
  expanded?: boolean;
}

/** What the user has opened and closed: everything at once, and then single steps. */
export interface Folding {
  all?: boolean;
  steps: ReadonlyMap<string, boolean>;
}

export function rowsOf(root: Span, { all, steps }: Folding): Row[] {
  const rows: Row[] = [];
  function walk({ children }: Span, level: number) {
    children.forEach((span, i) => {
      // Items are alike, so only the first and those that failed start open.
      const open = steps.get(span.step) ?? all ?? (span.kind !== "item" || i === 0 || span.ending === "failed");
      rows.push({ span, level, place: i + 1, expanded: span.children.length > 0 ? open : undefined });
      if (open) walk(span, level + 1);
    });
  }
  walk(root, 1);
  return rows;
}

/** Opens all that is around a span. */
export function revealing(folding: Folding, span: Span): Folding {
  const steps = new Map(folding.steps);
  for (let outer = span.parent; outer; outer = outer.parent) steps.set(outer.step, true);
  return { ...folding, steps };
}
