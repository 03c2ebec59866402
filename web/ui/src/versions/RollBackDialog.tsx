import { useState } from "react";
import { Refusal } from "../api/client";
import { exportGraph, getVersion, importGraph } from "../api/graphs";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { LabelledInput } from "../controls/Labelled";
import { asDocument } from "../document/document";
import { layOut } from "../document/layout";
import { isDirty, useDraft, useDraftStore } from "../editor/draft";
import { publish } from "../editor/publish";

/** Gives the draft a version's document and, unless that version is live, publishes it as the next. */
export function RollBackDialog({ version, latest, close }: { version: number; latest: number; close: () => void }) {
  const store = useDraftStore();
  const name = useDraft((draft) => draft.stored.name);
  const unpublished = useDraft((draft) => !draft.stored.published || isDirty(draft));
  const [copy, setCopy] = useState(`${name}-draft`);
  const [replaced, setReplaced] = useState(false);
  const live = version === latest;

  async function rollBack() {
    const { save, edit, types } = store.getState();
    const { document } = await getVersion(name, version);
    if (!(await save())) {
      close();
      return;
    }
    const keep = !replaced && !store.getState().stored.published && copy.trim();
    if (keep) await importGraph(keep, await exportGraph(name, "yaml"));
    setReplaced(true);
    edit(() => layOut(asDocument(document), types), null);
    if ((await save()) && !live) await goLive();
    close();
  }

  async function goLive() {
    try {
      await publish(store);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "cases_failed") throw error;
      const advice = "Choose Publish to see how, or to publish it anyway.";
      throw new Error(
        `The draft is version ${version} again, but it fails today’s cases, so it is not live. ${advice}`,
      );
    }
  }

  return (
    <Dialog title={`${live ? "Restore" : "Roll back to"} version ${version}`} close={close}>
      <ActionForm submit={live ? "Restore" : "Roll back"} action={rollBack} cancel={close}>
        <p>
          The draft becomes what version {version} was
          {live
            ? "."
            : `, and if its cases pass, goes live as version ${latest + 1}. Runs under way keep their version.`}
        </p>
        {unpublished && !replaced && (
          <LabelledInput
            label="Keep the present draft as"
            help="It has changes that no version holds. They become a graph of this name; leave it empty to drop them."
            value={copy}
            set={setCopy}
          />
        )}
      </ActionForm>
    </Dialog>
  );
}
