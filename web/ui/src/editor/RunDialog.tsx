import { useNavigate } from "react-router";
import { runAddress } from "../addresses";
import { api, body } from "../api/client";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { JsonInput, typedJson } from "../controls/JsonInput";
import { Notice } from "../controls/Notice";
import { sampleInput } from "../document/sample";
import { prettyJson } from "../json";
import { isDirty, useDraft, useDraftStore } from "./draft";

export function RunDialog({ close }: { close: () => void }) {
  const store = useDraftStore();
  const navigate = useNavigate();
  const dirty = useDraft(isDirty);
  const text = useDraft((draft) => draft.input ?? prettyJson(sampleInput(draft.document, draft.report, draft.types)));
  async function run() {
    const input = typedJson(text);
    const { save, stored } = store.getState();
    if (await save()) {
      const params = { path: { name: stored.name } };
      const started = await body(api.POST("/graphs/{name}/runs", { params, body: { input, draft: true } }));
      await navigate(runAddress(started));
    }
    close();
  }
  return (
    <Dialog title="Run the draft" close={close}>
      <ActionForm submit={dirty ? "Save and run" : "Start run"} action={run} cancel={close}>
        <JsonInput label="Input" text={text} set={(input) => store.setState({ input })} />
        <Notice tone="warn">This run is real. It calls the model, and its writes are sent to their receivers.</Notice>
      </ActionForm>
    </Dialog>
  );
}
