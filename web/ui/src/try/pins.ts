import type { StoreApi } from "zustand";
import type { Run } from "../api/contract";
import { contentsOf } from "../document/bodies";
import { refile } from "../document/edits";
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

/** Keeps pins and results with a node that is renamed, or whose rename is undone. Returns a function that stops. */
export function followRenames(draft: StoreApi<Draft>, trial: StoreApi<Trial>) {
  return draft.subscribe((now, before) => {
    const [[from], [to]] = [before.selection, now.selection];
    if (from === undefined || to === undefined || from === to || now.document === before.document) return;
    const [had, has] = [contentsOf(before).nodes, contentsOf(now).nodes];
    if (has.has(from) || had.has(to) || !had.has(from) || had.size !== has.size) return;
    trial.setState(({ pins, shown }) => ({
      pins: refile(pins, from, to),
      shown: shown && { ...shown, nodes: refile(shown.nodes, from, to) },
    }));
  });
}
