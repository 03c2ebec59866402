import { Ear, LoaderCircle, Zap } from "lucide-react";
import { useNavigate } from "react-router";
import { graphAddress } from "../addresses";
import { api, body } from "../api/client";
import { Details } from "../controls/Details";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { useAction } from "../controls/useAction";
import { Value } from "../controls/Value";
import { useTrialStore } from "../try/useTrial";
import type { Webhook } from "./senders";

interface Props {
  name: string;
  hook: Webhook;
  set: (hook: Webhook) => void;
  close: () => void;
}

/** Listens for a real delivery, and runs the draft on it. */
export function Capture({ name, hook: { capture, listening_until, live }, set, close }: Props) {
  const trial = useTrialStore();
  const navigate = useNavigate();
  const { busy, error, start } = useAction();
  const params = { path: { name } };

  const { user, conversation, ignored } = capture?.reading ?? {};

  const listen = async () => set(await body(api.POST("/graphs/{name}/webhook/capture", { params })));
  const drop = async () => set(await body(api.DELETE("/graphs/{name}/webhook/capture", { params })));
  function tryIt() {
    const delivery = { input: capture?.input, trigger: capture?.trigger, user, conversation };
    trial.setState({ ...delivery, writes: "preview", pane: "run", asked: "run" });
    close();
    void navigate(graphAddress(name));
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
          <Details title="Headers and query">
            <Value value={capture.trigger} />
          </Details>
          <div className="way-row">
            <p className="help">It becomes the input of test runs. The first one previews its writes.</p>
            <button className="primary" disabled={Boolean(capture.problem)} onClick={tryIt}>
              <Zap /> Run the draft on it
            </button>
          </div>
        </>
      )}
      {error && <Notice tone="bad">{error}</Notice>}
    </div>
  );
}
