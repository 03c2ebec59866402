import { useEffect, useEffectEvent, useState } from "react";
import { useBeforeUnload, useBlocker } from "react-router";
import { graphAddress } from "../addresses";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { isDirty, useDraftStore } from "./draft";

/** Saves before a link or the Back button leaves the graph, and asks if that fails. A reload or closing the tab asks. */
export function LeaveGuard() {
  const store = useDraftStore();
  useBeforeUnload((event) => {
    if (isDirty(store.getState()) || store.getState().fixture) event.preventDefault();
  });
  const blocker = useBlocker(({ nextLocation }) => {
    const draft = store.getState();
    return isDirty(draft) && !`${nextLocation.pathname}/`.startsWith(`${graphAddress(draft.stored.name)}/`);
  });
  return blocker.state === "blocked" && <Leaving proceed={blocker.proceed} reset={blocker.reset} />;
}

function Leaving({ proceed, reset }: { proceed: () => void; reset: () => void }) {
  const store = useDraftStore();
  const [failed, setFailed] = useState(false);
  const settle = useEffectEvent((saved: boolean) => (saved ? proceed() : setFailed(true)));
  useEffect(() => {
    let waiting = true;
    const flushed = store.getState().flush();
    void flushed.catch(() => false).then((saved) => waiting && settle(saved));
    return () => {
      waiting = false;
    };
  }, [store]);
  if (!failed) return null;
  async function saveAndLeave() {
    if (await store.getState().save()) proceed();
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
