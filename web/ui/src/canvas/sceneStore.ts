import { use } from "react";
import { SceneContext, type SceneStore } from "./scene";

/** For a handler, which reads the scene when it is called, and need not be made again when that changes. */
export function useSceneStore(): SceneStore {
  const store = use(SceneContext);
  if (!store) throw new Error("useSceneStore needs a SceneContext");
  return store;
}
