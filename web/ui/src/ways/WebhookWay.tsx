import { RefreshCw } from "lucide-react";
import { useState } from "react";
import { api, body } from "../api/client";
import { ActionForm } from "../controls/ActionForm";
import { Copyable } from "../controls/Copyable";
import { Notice } from "../controls/Notice";
import { useLoaded } from "../controls/useLoaded";
import { useDraft } from "../editor/draft";
import { AddTrigger } from "./AddTrigger";
import { Capture } from "./Capture";
import { hasTrigger } from "./entry";
import { Secret } from "./Secret";
import { deliveryCommand, senders } from "./senders";
import type { WayProps } from "./way";

export function WebhookWay({ name, facts, input, close }: WayProps) {
  const drafted = useDraft((draft) => hasTrigger(draft, "webhook"));
  const [rotating, setRotating] = useState(false);
  const params = { path: { name } };
  const load = () => body(api.GET("/graphs/{name}/webhook", { params }));
  const { value: hook, error, set } = useLoaded(load, ({ listening_until }) => (listening_until ? 500 : undefined));

  if (!hook) return error && <Notice tone="bad">{error}</Notice>;
  if (!hook.live && !drafted) {
    return (
      <>
        <p>A webhook gives the graph an address of its own, for GitHub, Stripe, Slack, Telegram or any other sender.</p>
        <AddTrigger trigger="webhook" close={close} />
      </>
    );
  }

  async function rotate() {
    set(await body(api.POST("/graphs/{name}/webhook/rotate", { params })));
    setRotating(false);
  }
  const [sender, address] = [senders[hook.signature], location.origin + hook.path];
  return (
    <>
      {error && <Notice tone="bad">{error}</Notice>}
      {!hook.live && facts.version > 0 && <Notice tone="info">This starts runs once the draft is published.</Notice>}
      {hook.problem && <Notice tone="warn">Every delivery is refused, since {hook.problem}.</Notice>}
      <div className="way-part">
        <h3>Address</h3>
        <Copyable key={address} label="Webhook address" text={address} />
        {rotating ? (
          <ActionForm submit="Rotate" danger action={rotate} cancel={() => setRotating(false)}>
            <p>This address stops working at once. Every sender must be given the new one.</p>
          </ActionForm>
        ) : (
          <div className="way-row">
            <p className="help">
              {sender.secret ? `Deliveries must be signed (${sender.title}).` : "Anyone who has it can start a run."}{" "}
              The address stays the same when you publish.
            </p>
            <button className="small" onClick={() => setRotating(true)}>
              <RefreshCw /> Rotate
            </button>
          </div>
        )}
      </div>
      {sender.secret && <Secret name={name} hook={hook} set={set} />}
      <Capture name={name} hook={hook} set={set} close={close} />
      <div className="way-part">
        <h3>Send one yourself</h3>
        <Copyable key={address} label="curl command" text={deliveryCommand(address, sender, input)} />
        {sender.secret && (
          <p className="help">
            Put the secret in <code>WEBHOOK_SECRET</code>.
          </p>
        )}
      </div>
    </>
  );
}
