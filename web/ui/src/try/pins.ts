import type { StoreApi } from "zustand";
import type { Run } from "../api/contract";
import { contentsOf } from "../document/bodies";
import { movesOf } from "../document/moves";
import type { Draft } from "../editor/draft";
import { own } from "../json";
import type { Pins, Trial } from "./trial";

/** The results of a run's steps that reached a model or a service. Outputs are left to be previewed. */
export function outsideResults(draft: Draft, run: Run): Pins {
  const entries = [...contentsOf(draft).nodes.values()].flatMap(({ path, type }) => {
    const [state, kind] = [own(run.nodes, path), draft.types.find(({ name }) => name === type)];
    const settings = kind?.form.properties;
    const outside = kind?.group !== "output" && (own(settings, "connection") ?? own(settings, "model"));
    const gave = state?.status === "succeeded" || state?.status === "superseded";
    return outside && gave && !own(draft.report.nodes, path)?.is_tool
      ? [[path, { result: state.result, port: state.port }] as const]
      : [];
  });
  return Object.fromEntries(entries);
}

/** Keeps pins and results with a node whose path changes, by an edit or its undoing. Returns a function that stops. */
export function followMoves(draft: StoreApi<Draft>, trial: StoreApi<Trial>) {
  return draft.subscribe((now, before) => {
    if (now.document === before.document) return;
    const moves = movesOf(contentsOf(before), contentsOf(now));
    if (moves.size === 0) return;
    // What a deleted node left under a new path gives way.
    const taken = new Set(moves.values());
    const moved = <T>(byPath: Readonly<Record<string, T>>) =>
      Object.fromEntries(
        Object.entries(byPath)
          .filter(([path]) => !taken.has(path))
          .map(([path, value]) => [moves.get(path) ?? path, value]),
      );
    trial.setState(({ pins, shown }) => ({
      pins: moved(pins),
      shown: shown && { ...shown, nodes: moved(shown.nodes) },
    }));
  });
}
