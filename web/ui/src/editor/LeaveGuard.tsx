import { useBeforeUnload, useBlocker } from "react-router";
import { graphAddress } from "../addresses";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { isDirty, useDraftStore } from "./draft";

/** Asks before unsaved work is left behind, by a link, the Back button, a reload or closing the tab. */
export function LeaveGuard() {
  const store = useDraftStore();
  useBeforeUnload((event) => {
    if (isDirty(store.getState()) || store.getState().fixture) event.preventDefault();
  });
  const blocker = useBlocker(({ nextLocation }) => {
    const draft = store.getState();
    return isDirty(draft) && !`${nextLocation.pathname}/`.startsWith(`${graphAddress(draft.stored.name)}/`);
  });
  if (blocker.state !== "blocked") return null;
  const { proceed, reset } = blocker;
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
