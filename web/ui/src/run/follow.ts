import type { StoreApi } from "zustand";
import { getRun } from "../api/runs";
import { watchRun } from "../api/watch";
import { advance, type Following } from "./following";

/** Keeps a store up with its run, until the function that it returns is called. */
export function follow(store: StoreApi<Following>): () => void {
  const { run, events } = store.getState();
  return watchRun(run.id, events.at(-1)?.seq ?? 0, {
    update: (update) => store.setState((known) => ({ ...advance(known, update), dropped: false })),
    dropped() {
      store.setState({ streams: {}, dropped: true });
      // A refused socket does not say why. A plain request does, and a 401 asks the user to sign in.
      getRun(run.id).catch(() => undefined);
    },
  });
}
