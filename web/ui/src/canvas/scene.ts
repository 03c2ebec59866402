import { createContext, use } from "react";
import { useStore } from "zustand";
import type { NodeType, Report, Run } from "../api/contract";
import type { GraphDocument } from "../document/document";

/** What a canvas draws. A draft and a run each keep one, in a store of their own. */
export interface Scene {
  types: readonly NodeType[];
  /** Every node in it has a position. */
  document: GraphDocument;
  report: Report;
  /** Ids of nodes and of edges. */
  selection: readonly string[];
  select: (ids: readonly string[]) => void;
  run?: Run;
  /** By node, the text of a model's response that is still arriving. */
  streams?: Readonly<Record<string, { step?: string; text: string }>>;
}

export interface SceneStore {
  getState: () => Scene;
  getInitialState: () => Scene;
  subscribe: (listener: (scene: Scene, previous: Scene) => void) => () => void;
}

export const SceneContext = createContext<SceneStore | null>(null);

export function useScene<T>(slice: (scene: Scene) => T): T {
  const store = use(SceneContext);
  if (!store) throw new Error("useScene needs a SceneContext");
  return useStore(store, slice);
}
