import { useEffect, useRef } from "react";
import { useNavigate } from "react-router";
import { runAddress } from "../addresses";
import { api, body } from "../api/client";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { JsonInput, typedJson } from "../controls/JsonInput";
import { LabelledInput } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { inputSchema, sampleOf } from "../document/sample";
import { fileFields } from "../document/sampleFiles";
import { prettyJson, tryJson } from "../json";
import { isDirty, useDraft, useDraftStore } from "./draft";
import { InputFiles } from "./InputFiles";

export function RunDialog({ close }: { close: () => void }) {
  const store = useDraftStore();
  const navigate = useNavigate();
  const dirty = useDraft(isDirty);
  const schema = useDraft((draft) => inputSchema(draft.document, draft.report, draft.types));
  const sample = prettyJson(sampleOf(schema));
  const text = useDraft((draft) => draft.input ?? sample);
  const user = useDraft((draft) => draft.user);
  const conversation = useDraft((draft) => draft.conversation);
  const open = useRef(false);
  useEffect(() => {
    open.current = true;
    return () => {
      open.current = false;
    };
  }, []);
  const uploads = useRef(new Set<Promise<unknown>>());
  const currentInput = () => typedJson(store.getState().input ?? sample);
  function track(uploading: Promise<unknown>) {
    const forget = () => uploads.current.delete(uploading);
    uploads.current.add(uploading);
    uploading.then(forget, forget);
  }
  async function run() {
    await Promise.all(uploads.current);
    if (!open.current) return; // It was cancelled while files were uploading.
    const input = currentInput();
    const { save, stored } = store.getState();
    if (await save()) {
      const params = { path: { name: stored.name } };
      const request = { input, draft: true, user, conversation };
      const started = await body(api.POST("/graphs/{name}/runs", { params, body: request }));
      await navigate(runAddress(started));
    }
    close();
  }
  return (
    <Dialog title="Run the draft" close={close}>
      <ActionForm submit={dirty ? "Save and run" : "Start run"} action={run} cancel={close}>
        <JsonInput label="Input" text={text} set={(input) => store.setState({ input })} />
        <InputFiles
          fields={fileFields(schema)}
          input={tryJson(text).value}
          edit={(change) => store.setState({ input: prettyJson(change(currentInput())) })}
          track={track}
        />
        <div className="columns">
          <LabelledInput
            label="User"
            help="Whose memory the run uses."
            placeholder="Optional"
            value={user ?? ""}
            set={(typed) => store.setState({ user: typed || undefined })}
          />
          <LabelledInput
            label="Conversation"
            help="Runs that share it are its turns."
            placeholder="Optional"
            value={conversation ?? ""}
            set={(typed) => store.setState({ conversation: typed || undefined })}
          />
        </div>
        <Notice tone="warn">This run is real. It calls the model, and its writes are sent to their receivers.</Notice>
      </ActionForm>
    </Dialog>
  );
}
