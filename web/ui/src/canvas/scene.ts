import { createContext, use } from "react";
import { useStore } from "zustand";
import type { NodeState, NodeType, Report, Run } from "../api/contract";
import type { GraphDocument } from "../document/document";

export interface Tally {
  /** Only those above 0, the most pressing first. */
  counts: readonly (readonly [NodeState["status"], number])[];
  /** Those that it has left by. */
  ports: readonly string[];
}

/** What a canvas draws. A draft and a run each keep one, in a store of their own. */
export interface Scene {
  types: readonly NodeType[];
  /** Every node in it has a position. */
  document: GraphDocument;
  report: Report;
  /** Paths of nodes, and ids of edges. */
  selection: readonly string[];
  select: (ids: readonly string[]) => void;
  run?: Run;
  /** By path, how each node of a body has fared over all its items, and under `path[]` how a frame's items have. */
  tallies?: Readonly<Record<string, Tally>>;
  /** How often the run has left by each port, and called each tool. `passes.ts` makes the keys. */
  passes?: Readonly<Record<string, number>>;
  /** By node, the text of a model's response that is still arriving. */
  streams?: Readonly<Record<string, { step?: string; text: string }>>;
}

export interface SceneStore {
  getState: () => Scene;
  getInitialState: () => Scene;
  subscribe: (listener: (scene: Scene, previous: Scene) => void) => () => void;
}

export const SceneContext = createContext<SceneStore | null>(null);

/** For a handler, which reads the scene when it is called, and need not be made again when that changes. */
export function useSceneStore(): SceneStore {
  const store = use(SceneContext);
  if (!store) throw new Error("useSceneStore needs a SceneContext");
  return store;
}

export function useScene<T>(slice: (scene: Scene) => T): T {
  return useStore(useSceneStore(), slice);
}
