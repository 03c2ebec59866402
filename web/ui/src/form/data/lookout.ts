import { createContext, use, useEffect, useEffectEvent, useState } from "react";
import { createStore, useStore, type StoreApi } from "zustand";
import { api, body } from "../../api/client";
import type { components } from "../../api/schema";
import { messageOf } from "../../controls/useAction";
import { useDraft } from "../../editor/draft";
import { share, withPath, type JsonObject } from "../../json";
import { useTrial } from "../../try/useTrial";
import type { Editor } from "../code/editor";

export type Vantage = components["schemas"]["Vantage"];
export type Reading = components["schemas"]["Reading"];

/** What a node's fields and its tree of data know of each other. */
export interface Lookout {
  vantage?: Vantage;
  /** The request that the vantage answers. A preview is asked from the same place. */
  standpoint?: components["schemas"]["Standpoint"];
  error?: string;
  /** The item or turn of the frame around the node. */
  item: number;
  /** The field that had the focus last, which the tree inserts into. */
  target?: { label: string; sees: readonly string[]; editor: Editor };
  /** Why the last path was not inserted. */
  refusal?: string;
  /** Gives the tree the focus. */
  browse?: () => void;
}

export type LookoutStore = StoreApi<Lookout>;

const createLookout = () => createStore<Lookout>(() => ({ item: 0 }));

export const LookoutContext = createContext(createLookout());

export function useLookout(): LookoutStore {
  return use(LookoutContext);
}

export function useSeen<T>(slice: (lookout: Lookout) => T): T {
  return useStore(useLookout(), slice);
}

const pauseMs = 300;

/** Keeps up with what the node at a path can read. With no path, it asks nothing. */
export function useLookoutAt(node: string | undefined): LookoutStore {
  const [store] = useState(createLookout);
  const item = useStore(store, (lookout) => lookout.item);
  const document = useDraft((draft) => draft.document);
  const run = useTrial((trial) => trial.run);
  const shown = useTrial((trial) => trial.shown);
  const pins = useTrial((trial) => trial.pins);
  const ask = useEffectEvent(async (path: string, current: () => boolean) => {
    const results = Object.fromEntries(Object.entries(pins).map(([pinned, { result }]) => [pinned, result ?? null]));
    const standpoint = { document, node: path, run, pins: results, item };
    try {
      const vantage = await body(api.POST("/vantage", { body: standpoint }));
      if (current()) store.setState((was) => ({ vantage: share(was.vantage, vantage), standpoint, error: undefined }));
    } catch (error) {
      if (current()) store.setState({ error: messageOf(error) });
    }
  });
  useEffect(() => {
    if (node === undefined) return;
    let current = true;
    const { standpoint } = store.getState();
    const timer = setTimeout(() => void ask(node, () => current), standpoint?.item === item ? pauseMs : 0);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [store, node, document, run, shown, pins, item]);
  return store;
}

/** What a setting with these x-sees can read. Of two with the same path, the later hides the earlier. */
export function readingsOf(vantage: Vantage | undefined, sees: readonly string[]): Reading[] {
  const readable = (vantage?.readings ?? []).filter(({ needs }) => !needs || sees.includes(needs));
  return [...new Map(readable.map((reading) => [reading.path.join("."), reading])).values()];
}

export function namesOf(vantage: Vantage | undefined, sees: readonly string[]): JsonObject {
  return readingsOf(vantage, sees).reduce<JsonObject>(
    (names, { path: [name = "", ...rest], value }) => withPath(names, [name, ...rest], value ?? null),
    {},
  );
}
