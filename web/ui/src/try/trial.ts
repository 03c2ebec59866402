import { createStore, type StoreApi } from "zustand";
import { api, body } from "../api/client";
import type { NodeState, Run } from "../api/contract";
import { getRun } from "../api/runs";
import type { GraphDocument } from "../document/document";
import { at, isObject, own, toJson, tryJson, withKey } from "../json";
import { drawnPath } from "../run/repeats";
import { useMe } from "../team/role";

/** A result that stands in for a node in test runs. */
export interface Pin {
  result: unknown;
  /** The named port that it leaves by. */
  port?: string;
}

export type Pins = Readonly<Record<string, Pin>>;

/** What was said in the chat pane, and the run that answers it. */
export interface Turn {
  said: string;
  run: Run;
}

/** The data that one graph is tried with. It belongs to this tab, and is no part of the document. */
export interface Trial {
  /** The id of the run whose data the editor shows: the last test run, a run that was loaded, or else the graph's newest. */
  run?: string;
  /** That run, as last heard of. */
  shown?: Run;
  /** How it came to be shown. The graph's newest only lends its data, and is not drawn. */
  origin?: "test" | "history";
  /** The draft as that test run found it. */
  ran?: GraphDocument;
  /** By node path. */
  pins: Pins;

  /** The try form. With no input, it starts from the schema. */
  input?: unknown;
  asJson?: boolean;
  trigger?: unknown;
  user?: string;
  conversation?: string;
  /** By connection. They are never stored. */
  secrets: Readonly<Record<string, string>>;
  writes: "preview" | "real";
  uploads: Set<Promise<unknown>>;

  /** The pane that is open under the canvas. */
  pane?: "run" | "chat";
  /** What the form is to do once it is on the screen. */
  asked?: "focus" | "run";
  starting?: boolean;
  /** Why the last test run did not start. */
  refusal?: unknown;
  /** What is typed in the chat pane, and not sent yet. */
  unsent?: string;
  chat?: { conversation: string; turns: readonly Turn[] };

  pin: (path: string, result: unknown, port?: string) => void;
  unpin: (path: string) => void;
  /** Puts a past run's input into the try form, and makes its data the editor's. The caller then opens the editor. */
  loadRun: (id: string) => Promise<void>;
}

/** A webhook's headers and query are in a run's first event. */
async function triggerOf(id: string) {
  const journal = await body(api.GET("/runs/{id}/events", { params: { path: { id } } }));
  return typeof journal === "string" ? undefined : at(journal.events[0]?.data, "trigger");
}

function createTrial(pins: Pins) {
  return createStore<Trial>((set, get) => ({
    pins,
    secrets: {},
    writes: "preview",
    uploads: new Set(),
    pin: (path, result, port) => set({ pins: { ...get().pins, [path]: { result, port } } }),
    unpin: (path) => set({ pins: withKey(get().pins, path, undefined) as Pins }),
    async loadRun(id) {
      const [shown, trigger] = await Promise.all([getRun(id), triggerOf(id)]);
      const { input, user, conversation } = shown;
      // What that run sent must not go out again because of a choice that was made for other data.
      set({ input, trigger, user, conversation, writes: "preview" });
      set({ run: id, shown, origin: "history", ran: undefined, pane: "run", refusal: undefined });
    },
  }));
}

/** Lends the editor the data of the graph's newest run, unless this tab has a run of its own to show. */
export async function showNewest(graph: string) {
  const store = trialOf(graph);
  if (store.getState().origin) return;
  const { runs } = await body(api.GET("/runs", { params: { query: { graph, limit: 1 } } }));
  const shown = runs[0] && (await getRun(runs[0].id));
  const { origin, input, pane } = store.getState();
  if (!shown || origin) return;
  store.setState({ run: shown.id, shown });
  if (input === undefined && !pane) store.setState({ input: shown.input });
}

const pinsKey = (graph: string) => `tenon.pins.${graph}`;

function storedPins(graph: string): Pins {
  const { value } = tryJson(sessionStorage.getItem(pinsKey(graph)) ?? "");
  return isObject(value) ? (value as Pins) : {};
}

function storePins(graph: string, pins: Pins) {
  sessionStorage.removeItem(pinsKey(graph));
  try {
    sessionStorage.setItem(pinsKey(graph), toJson(pins));
  } catch {
    // Pins too large for the browser's store last until the page is reloaded.
  }
}

const trials = new Map<string, StoreApi<Trial>>();

// Someone else may sign in over a session that has ended.
useMe.subscribe(({ email }, before) => {
  if (email !== before.email) for (const trial of trials.values()) trial.setState({ secrets: {} });
});

export function trialOf(graph: string): StoreApi<Trial> {
  let store = trials.get(graph);
  if (!store) {
    trials.set(graph, (store = createTrial(storedPins(graph))));
    store.subscribe(({ pins }, before) => pins === before.pins || storePins(graph, pins));
  }
  return store;
}

/** For a graph that is deleted, so that the next of its name starts clean. */
export function forgetTrial(graph: string) {
  trials.delete(graph);
  sessionStorage.removeItem(pinsKey(graph));
}

/** How a node fared in a run. Of one in a body, it is the first item that gave a result. */
export function stateOf(run: Run | undefined, path: string): NodeState | undefined {
  if (!path.includes("/")) return own(run?.nodes, path);
  return Object.entries(run?.nodes ?? {}).find(
    ([at, { status }]) => status === "succeeded" && drawnPath(at) === path,
  )?.[1];
}
