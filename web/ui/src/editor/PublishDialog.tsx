import { api, body } from "../api/client";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { Ways } from "../ways/Ways";
import { isDirty, useDraft, useDraftStore } from "./draft";

export function PublishDialog({ close }: { close: () => void }) {
  const store = useDraftStore();
  const { name, version, published } = useDraft((draft) => draft.stored);
  const dirty = useDraft(isDirty);

  async function publish() {
    if (!(await store.getState().save())) {
      close();
      return;
    }
    const { stored } = store.getState();
    const params = { path: { name }, header: { "If-Match": `"${stored.revision}"` } };
    const made = await body(api.POST("/graphs/{name}/publish", { params }));
    store.setState({ stored: { ...stored, version: made.version, published: true } });
  }

  return published && !dirty ? (
    <Dialog key="done" title={`Version ${version} is published`} close={close} wide>
      <Ways close={close} />
    </Dialog>
  ) : (
    <Dialog title={`Publish ${name}`} close={close}>
      <ActionForm submit="Publish" action={publish} cancel={close}>
        <p>The draft becomes a version that never changes. Every way in runs the latest version.</p>
      </ActionForm>
    </Dialog>
  );
}
