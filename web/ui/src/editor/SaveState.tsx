import { Check, CloudOff, Ellipsis, TriangleAlert } from "lucide-react";
import { Notice } from "../controls/Notice";
import { isDirty, useDraft, useDraftStore } from "./draft";

/** Says in a word whether the server holds what this tab shows. */
export function SaveState() {
  const { version, published } = useDraft((draft) => draft.stored);
  const dirty = useDraft(isDirty);
  const stuck = useDraft((draft) => Boolean(draft.conflict ?? draft.unsaved));
  const retrying = useDraft((draft) => draft.unsaved?.retrying);
  const [Icon, text] = stuck
    ? [retrying ? CloudOff : TriangleAlert, "Not saved"]
    : dirty
      ? [Ellipsis, "Saving…"]
      : [Check, published ? `Version ${version}` : "Saved"];
  const title = !stuck && !dirty && published ? `Saved, and published as version ${version}` : undefined;
  return (
    <span className={stuck ? "save-state stuck" : "save-state"} role="status" title={title}>
      <Icon /> <span>{text}</span>
    </span>
  );
}

/** Says why it does not, and what to do. It floats, so that nothing moves under the pointer. */
export function SaveTrouble() {
  const store = useDraftStore();
  const conflict = useDraft((draft) => draft.conflict);
  const unsaved = useDraft((draft) => draft.unsaved);
  return (
    <div className="save-trouble" aria-live="polite">
      {conflict ? (
        <Notice tone="warn">
          This graph was {conflict.theirs ? "changed" : "deleted"} elsewhere, so your changes are only in this tab.{" "}
          <button className="link" onClick={() => store.setState({ settling: true })}>
            Resolve…
          </button>
        </Notice>
      ) : unsaved?.code === "not_in_place" ? (
        <Notice tone="warn">
          Not saved: {unsaved.reason}.{" "}
          <button className="link" onClick={() => store.setState({ dropComments: true })}>
            Save without the comments
          </button>
          , or undo the change. Export keeps the file as it is now.
        </Notice>
      ) : (
        unsaved && (
          <Notice tone="warn">
            {unsaved.retrying
              ? `Your changes are safe in this tab, and saving is tried again by itself. ${unsaved.reason}`
              : unsaved.reason}
          </Notice>
        )
      )}
    </div>
  );
}
