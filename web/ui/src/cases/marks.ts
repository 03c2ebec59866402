// What a run of the cases puts on the graph.
import { createContext } from "react";
import type { CaseResult, TestReport } from "../api/contract";

export interface Mark {
  failures: { case: string; title: string }[];
  /** No case runs the node. */
  uncovered: boolean;
  /** Those that no case leaves by. */
  uncoveredPorts: string[];
}

/** By a node's path. */
export const MarksContext = createContext<ReadonlyMap<string, Mark>>(new Map());

/** A failure's text is file:line: title, and then its details. */
export function readFailure(text: string) {
  const [, line = "1", title = "", details = ""] = /^(?:[^:\n]*:(\d+): )?(.*)\n?([^]*)$/.exec(text) ?? [];
  return { line: Number(line), title, details: details.replace(/^ {2}/gm, "") };
}

/** The node that stands for a path on the canvas: an item's is its body's, and a called graph's is the caller. */
export function drawnAs(path: string, drawn: ReadonlyMap<string, unknown>): string | undefined {
  const parts = path.replace(/\[[^\]]*]/g, "").split("/");
  return parts.map((_, i) => parts.slice(0, i + 1).join("/")).findLast((outer) => drawn.has(outer));
}

export function marksOf(
  results: readonly CaseResult[],
  coverage: TestReport["coverage"],
  drawn: ReadonlyMap<string, unknown>,
): Map<string, Mark> {
  const marks = new Map<string, Mark>();
  function at(path: string): Mark {
    const mark = marks.get(path) ?? { failures: [], uncovered: false, uncoveredPorts: [] };
    marks.set(path, mark);
    return mark;
  }
  for (const result of results) {
    result.failures.forEach((text, i) => {
      const path = drawnAs(result.nodes[i] ?? "", drawn);
      if (path) at(path).failures.push({ case: result.case, title: readFailure(text).title });
    });
  }
  for (const { node, port } of coverage.filter(({ cases }) => cases === 0)) {
    if (port) at(node).uncoveredPorts.push(port);
    else at(node).uncovered = true;
  }
  return marks;
}
