import { useEffect, useState } from "react";
import type { Run } from "../api/contract";
import { useDraftStore } from "../editor/draft";
import { follow } from "../run/follow";
import { createFollowing } from "../run/following";

/** Follows the run that it is first given, for the components of a run's page. */
export function useFollowed(run: Run) {
  const draft = useDraftStore();
  const [store] = useState(() => {
    const { types, document, report } = draft.getState();
    return createFollowing({ run, types, document, report });
  });
  useEffect(() => follow(store), [store]);
  return store;
}
