import { Ear, LoaderCircle, Zap } from "lucide-react";
import { useEffect } from "react";
import { useNavigate } from "react-router";
import { runAddress } from "../addresses";
import { api, body } from "../api/client";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { useAction } from "../controls/useAction";
import { Value } from "../controls/Value";
import { useDraftStore } from "../editor/draft";
import { prettyJson } from "../json";
import type { Webhook } from "./senders";

interface Props {
  name: string;
  hook: Webhook;
  set: (hook: Webhook) => void;
  close: () => void;
}

/** Listens for a real delivery, and runs the draft on it. */
export function Capture({ name, hook: { capture, listening_until, live }, set, close }: Props) {
  const store = useDraftStore();
  const navigate = useNavigate();
  const { busy, error, start } = useAction();
  const params = { path: { name } };

  // The delivery also becomes what the toolbar's Run starts with.
  const input = capture?.trigger && prettyJson(capture.input);
  const { user, conversation, ignored } = capture?.reading ?? {};
  useEffect(() => {
    if (input !== undefined) store.setState({ input, user, conversation });
  }, [store, input, user, conversation]);

  const listen = async () => set(await body(api.POST("/graphs/{name}/webhook/capture", { params })));
  const drop = async () => set(await body(api.DELETE("/graphs/{name}/webhook/capture", { params })));
  async function run() {
    if (await store.getState().save()) {
      await navigate(runAddress(await body(api.POST("/graphs/{name}/webhook/capture/runs", { params }))));
    }
    close();
  }
  const act = (action: () => Promise<void>) => () => busy || start(action);

  return (
    <div className="way-part">
      <h3>Test input</h3>
      <div className="way-row">
        <p className="help" role="status">
          {listening_until ? (
            <>
              <LoaderCircle className="spin" /> Listening until <Time at={listening_until} />. Send a delivery now.
            </>
          ) : capture?.trigger ? (
            <>
              Captured <Time at={capture.at} />
              {user && `, from the user ${user}`}
              {conversation && `, in the conversation ${conversation}`}.
            </>
          ) : (
            `Capture the next delivery, and run the draft on it.${live ? " The published version still runs it." : ""}`
          )}
        </p>
        {(listening_until ?? capture) && <button onClick={act(drop)}>{listening_until ? "Stop" : "Discard"}</button>}
        {!listening_until && (
          <button onClick={act(listen)}>
            <Ear /> Listen
          </button>
        )}
      </div>
      {capture?.refusal && <Notice tone="warn">A request was refused: {capture.refusal}.</Notice>}
      {capture?.problem && <Notice tone="warn">The saved draft cannot read it. {capture.problem}</Notice>}
      {ignored && <Notice tone="info">The saved draft ignores it, since it fails the webhook's condition.</Notice>}
      {capture?.trigger && (
        <>
          <Value value={capture.input} />
          <details>
            <summary>Headers and query</summary>
            <Value value={capture.trigger} />
          </details>
          <div className="way-row">
            <p className="help">This run is real. It calls the model, and its writes are sent to their receivers.</p>
            <button className="primary" aria-disabled={busy} onClick={act(run)}>
              <Zap /> Run the draft on it
            </button>
          </div>
        </>
      )}
      {error && <Notice tone="bad">{error}</Notice>}
    </div>
  );
}
