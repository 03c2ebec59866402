import type { StoreApi } from "zustand";
import { Refusal } from "../api/client";
import { messageOf } from "../controls/useAction";
import { unfinishedRefusal } from "../document/unfinished";
import { isDirty, type Draft } from "./draft";

const pauseMs = 600;
/** Typing without a pause is saved this often. */
const longestMs = 5000;
const longestRetryMs = 15_000;

/** Whether the same request may pass later: the server was away or busy, or the session had ended. */
function mayPass(error: unknown): boolean {
  return !(error instanceof Refusal) || error.status >= 500 || [401, 408, 429].includes(error.status);
}

/** Saves the draft soon after each edit, and again after a failure, until the function that it returns is called. */
export function autosave(store: StoreApi<Draft>): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let unsavedSince: number | undefined;
  let failures = 0;
  let stopped = false;

  function saveIn(ms: number) {
    clearTimeout(timer);
    if (!stopped) timer = setTimeout(() => void attempt(), ms);
  }

  async function attempt() {
    const { conflict, flush, document, types } = store.getState();
    unsavedSince = undefined;
    if (conflict) return;
    try {
      await flush();
      failures = 0;
    } catch (error) {
      const retrying = mayPass(error) && !unfinishedRefusal(document, types);
      const code = error instanceof Refusal ? error.code : undefined;
      store.setState({ unsaved: { reason: messageOf(error), retrying, code } });
      if (retrying) saveIn(Math.min(1000 * 2 ** failures++, longestRetryMs));
    }
  }

  const unsubscribe = store.subscribe((draft, previous) => {
    if (draft.document === previous.document && draft.dropComments === previous.dropComments) return;
    unsavedSince ??= Date.now();
    saveIn(Math.min(pauseMs, unsavedSince + longestMs - Date.now()));
  });
  const hurry = () => isDirty(store.getState()) && saveIn(0);
  addEventListener("online", hurry);
  document.addEventListener("visibilitychange", hurry);
  return () => {
    stopped = true;
    clearTimeout(timer);
    unsubscribe();
    removeEventListener("online", hurry);
    document.removeEventListener("visibilitychange", hurry);
  };
}
