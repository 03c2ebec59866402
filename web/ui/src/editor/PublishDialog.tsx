import { Link } from "react-router";
import { api, body } from "../api/client";
import { ActionForm } from "../controls/ActionForm";
import { Copyable } from "../controls/Copyable";
import { Dialog } from "../controls/Dialog";
import { sampleInput } from "../document/sample";
import { tryJson } from "../json";
import { curlCommand } from "./curl";
import { isDirty, useDraft, useDraftStore } from "./draft";

export function PublishDialog({ close }: { close: () => void }) {
  const store = useDraftStore();
  const { name, version, published } = useDraft((draft) => draft.stored);
  const dirty = useDraft(isDirty);
  const command = useDraft(({ input = "", document, report, types }) =>
    curlCommand(location.origin, name, tryJson(input).value ?? sampleInput(document, report, types)),
  );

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
      <div className="stack">
        <p>
          <Link to="/keys">Make an API key</Link>, put it in <code>TENON_API_KEY</code>, and run the graph from
          anywhere:
        </p>
        <Copyable label="curl command" text={command} />
        <p className="help">A run that stops for approval waits under Runs.</p>
      </div>
    </Dialog>
  ) : (
    <Dialog title={`Publish ${name}`} close={close}>
      <ActionForm submit="Publish" action={publish} cancel={close}>
        <p>The draft becomes a version that never changes. Calls to the API run the latest version.</p>
      </ActionForm>
    </Dialog>
  );
}
