import { useState } from "react";
import type { StoredDraft } from "../api/contract";
import { createGraph, exportGraph, importGraph, saveDraft } from "../api/graphs";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { LabelledInput } from "../controls/Labelled";
import { differences } from "../document/differences";
import { asDocument } from "../document/document";
import { layOut } from "../document/layout";
import { requireFinished } from "../document/unfinished";
import { useDraft, useDraftStore } from "./draft";

/** Settles a stale save. One version keeps the name and the other becomes a copy, so neither is lost. */
export function ConflictDialog() {
  const conflict = useDraft((draft) => (draft.settling ? draft.conflict : undefined));
  const store = useDraftStore();
  if (!conflict) return null;
  const close = () => store.setState({ settling: false });
  async function restore() {
    const { stored, document, settle } = store.getState();
    requireFinished(store.getState(), "First,");
    await settle(() => createGraph(stored.name, document));
  }
  return conflict.theirs ? (
    <Dialog title="This graph was changed elsewhere" close={close}>
      <KeepBoth theirs={conflict.theirs} close={close} />
    </Dialog>
  ) : (
    <Dialog title="This graph was deleted elsewhere" close={close}>
      <ActionForm submit="Save it again" action={restore} cancel={close}>
        <p>Your version is still in this tab.</p>
      </ActionForm>
    </Dialog>
  );
}

function KeepBoth({ theirs, close }: { theirs: StoredDraft; close: () => void }) {
  const mine = useDraft((draft) => draft.document);
  const types = useDraft((draft) => draft.types);
  const settle = useDraft((draft) => draft.settle);
  const [copyMine, setCopyMine] = useState(true);
  const [copy, setCopy] = useState(`${theirs.name}-copy`);
  const other = asDocument(theirs.document);
  async function keepBoth() {
    requireFinished({ document: mine, types }, "First,");
    await settle(async () => {
      await (copyMine ? createGraph(copy, mine) : importGraph(copy, await exportGraph(theirs.name, "yaml")));
      return copyMine ? theirs : saveDraft(theirs.name, mine, theirs.revision);
    });
  }
  return (
    <ActionForm submit="Keep both" action={keepBoth} cancel={close}>
      <p>Another tab or person saved it after you opened it. Nothing has been overwritten.</p>
      <ul className="differences">
        {differences(mine, layOut(other, types), types).map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      <fieldset className="field choices">
        <legend>Which version stays as {theirs.name}?</legend>
        <label>
          <input type="radio" name="stays" checked={copyMine} onChange={() => setCopyMine(true)} />
          The saved one. Mine becomes a copy.
        </label>
        <label>
          <input type="radio" name="stays" checked={!copyMine} onChange={() => setCopyMine(false)} />
          Mine. The saved one becomes a copy.
        </label>
      </fieldset>
      <LabelledInput label="Name of the copy" required value={copy} set={setCopy} />
    </ActionForm>
  );
}
