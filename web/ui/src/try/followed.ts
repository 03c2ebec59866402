import { useEffect, useState } from "react";
import type { Run } from "../api/contract";
import { watchRun } from "../api/watch";
import { useDraftStore } from "../editor/draft";
import { advance, createFollowing } from "../run/following";

/** Follows the run that it is first given, for the components of a run's page. */
export function useFollowed(run: Run) {
  const draft = useDraftStore();
  const [store] = useState(() => {
    const { types, document, report } = draft.getState();
    return createFollowing({ run, types, document, report });
  });
  useEffect(() => {
    const { run, events } = store.getState();
    return watchRun(run.id, events.at(-1)?.seq ?? 0, {
      update: (update) => store.setState((known) => ({ ...advance(known, update), dropped: false })),
      dropped: () => store.setState({ streams: {}, dropped: true }),
    });
  }, [store]);
  return store;
}
