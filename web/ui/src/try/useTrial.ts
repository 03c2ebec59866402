import { useStore, type StoreApi } from "zustand";
import { useDraft } from "../editor/draft";
import { trialOf, type Trial } from "./trial";

/** The trial of the graph that is open. It works on every page of the workspace. */
export function useTrialStore(): StoreApi<Trial> {
  return trialOf(useDraft((draft) => draft.stored.name));
}

export function useTrial<T>(slice: (trial: Trial) => T): T {
  return useStore(useTrialStore(), slice);
}
