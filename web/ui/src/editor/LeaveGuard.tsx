import { useEffect, useEffectEvent, useState } from "react";
import { useBeforeUnload, useBlocker } from "react-router";
import { graphAddress } from "../addresses";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { isDirty, useDraftStore, type Draft } from "./draft";

const holdsWork = (draft: Draft) => isDirty(draft) || draft.fixture !== undefined;

/** Saves before a link or the Back button leaves the graph, and asks if that fails. A reload or closing the tab asks. */
export function LeaveGuard() {
  const store = useDraftStore();
  useBeforeUnload((event) => {
    if (holdsWork(store.getState())) event.preventDefault();
  });
  const blocker = useBlocker(({ nextLocation }) => {
    const draft = store.getState();
    return holdsWork(draft) && !`${nextLocation.pathname}/`.startsWith(`${graphAddress(draft.stored.name)}/`);
  });
  return blocker.state === "blocked" && <Leaving proceed={blocker.proceed} reset={blocker.reset} />;
}

function Leaving({ proceed, reset }: { proceed: () => void; reset: () => void }) {
  const store = useDraftStore();
  const [unsaved, setUnsaved] = useState<"graph" | "fixture">();
  function settle(saved: boolean) {
    if (saved && !store.getState().fixture) proceed();
    else setUnsaved(saved ? "fixture" : "graph");
  }
  const settleFirst = useEffectEvent(settle);
  useEffect(() => {
    let waiting = true;
    const flushed = store.getState().flush();
    void flushed.catch(() => false).then((saved) => waiting && settleFirst(saved));
    return () => {
      waiting = false;
    };
  }, [store]);
  if (!unsaved) return null;
  if (unsaved === "fixture") {
    return (
      <Dialog title="Leave with an unsaved fixture?" close={reset}>
        <ActionForm submit="Leave without saving" danger action={() => Promise.resolve().then(proceed)} cancel={reset}>
          <p>Your edit of this graph’s cases is only in this tab. It waits under Cases.</p>
        </ActionForm>
      </Dialog>
    );
  }
  async function saveAndLeave() {
    if (await store.getState().save()) settle(true);
    else reset();
  }
  return (
    <Dialog title="Leave with unsaved changes?" close={reset}>
      <ActionForm submit="Save and leave" action={saveAndLeave} cancel={reset}>
        <p>
          Your changes to this graph are only in this tab.{" "}
          <button type="button" className="link" onClick={proceed}>
            Leave without saving
          </button>
        </p>
      </ActionForm>
    </Dialog>
  );
}
