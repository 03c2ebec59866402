import { createStore, useStore, type StoreApi } from "zustand";
import { api, body } from "../api/client";
import type { Run } from "../api/contract";
import { useDraft } from "../editor/draft";
import { own, withKey } from "../json";

/** A result that stands in for a node in test runs. */
export interface Pin {
  result: unknown;
  /** The named port that it leaves by. */
  port?: string;
}

/** The data that one graph is tried with. It belongs to this tab, and is no part of the document. */
export interface Trial {
  /** The id of the run whose data the editor shows: the last test run, a run that was loaded, or else the graph's newest. */
  run?: string;
  /** That run, as last heard of. */
  shown?: Run;
  /** By node path. */
  pins: Readonly<Record<string, Pin>>;
  /** The try form. With no input, it starts from the schema. */
  input?: unknown;
  user?: string;
  conversation?: string;
  /** The pane that is open under the canvas. */
  pane?: "run" | "chat";
  /** The shown run was loaded from history, and pinning its results is on offer. */
  offered?: boolean;

  pin: (path: string, result: unknown, port?: string) => void;
  unpin: (path: string) => void;
  /** Puts a past run's input into the try form, and makes its data the editor's. The caller then opens the editor. */
  loadRun: (id: string) => Promise<void>;
}

const getRun = (id: string) => body(api.GET("/runs/{id}", { params: { path: { id } } }));

function createTrial() {
  return createStore<Trial>((set, get) => ({
    pins: {},
    pin: (path, result, port) => set({ pins: { ...get().pins, [path]: { result, port } } }),
    unpin: (path) => set({ pins: withKey(get().pins, path, undefined) as Trial["pins"] }),
    async loadRun(id) {
      const shown = await getRun(id);
      const { input, user, conversation } = shown;
      set({ run: id, shown, input, user, conversation, pane: "run", offered: true });
    },
  }));
}

async function showNewest(graph: string, store: StoreApi<Trial>) {
  const { runs } = await body(api.GET("/runs", { params: { query: { graph, limit: 1 } } }));
  const shown = runs[0] && (await getRun(runs[0].id));
  if (shown && !store.getState().run) store.setState({ run: shown.id, shown });
}

const trials = new Map<string, StoreApi<Trial>>();

export function trialOf(graph: string): StoreApi<Trial> {
  let store = trials.get(graph);
  if (!store) {
    trials.set(graph, (store = createTrial()));
    showNewest(graph, store).catch(() => undefined); // The editor works without a run's data.
  }
  return store;
}

/** The trial of the graph that is open. It works on every page of the workspace. */
export function useTrialStore(): StoreApi<Trial> {
  return trialOf(useDraft((draft) => draft.stored.name));
}

export function useTrial<T>(slice: (trial: Trial) => T): T {
  return useStore(useTrialStore(), slice);
}

/** What the editor shows as a node's result: its pin, or else what it gave in the shown run. */
export function resultOf({ pins, shown }: Pick<Trial, "pins" | "shown">, path: string): unknown {
  return (own(pins, path) ?? own(shown?.nodes, path))?.result;
}
