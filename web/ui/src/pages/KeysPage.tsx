import { Plus } from "lucide-react";
import { useState } from "react";
import { useLoaderData, useRevalidator } from "react-router";
import { api, body } from "../api/client";
import { ActionForm } from "../controls/ActionForm";
import { Copyable } from "../controls/Copyable";
import { DeleteButton } from "../controls/DeleteButton";
import { Dialog } from "../controls/Dialog";
import { Empty } from "../controls/Empty";
import { LabelledInput } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";

export function loadKeys() {
  return body(api.GET("/keys"));
}

export function KeysPage() {
  const { keys } = useLoaderData<typeof loadKeys>();
  const [creating, setCreating] = useState(false);
  return (
    <main className="page">
      <title>API keys · Tenon</title>
      <header className="page-title">
        <div>
          <h1>API keys</h1>
          <p>A key lets a script do all that this canvas does.</p>
        </div>
        <button className="primary" onClick={() => setCreating(true)}>
          <Plus /> New key
        </button>
      </header>
      {keys.length === 0 ? (
        <Empty title="No keys yet">
          <p>Choose New key to call a published graph from curl or from your own code.</p>
        </Empty>
      ) : (
        <ul className="rows">
          {keys.map(({ id, name, prefix, created_at }) => (
            <li key={id}>
              <div>
                <b>{name}</b>
              </div>
              <code className="faint">{prefix}…</code>
              <Time at={created_at} />
              <DeleteButton
                name={name}
                consequence="Whatever uses this key is refused from now on."
                action={() => api.DELETE("/keys/{id}", { params: { path: { id } } })}
              />
            </li>
          ))}
        </ul>
      )}
      {creating && <NewKeyDialog close={() => setCreating(false)} />}
    </main>
  );
}

function NewKeyDialog({ close }: { close: () => void }) {
  const [name, setName] = useState("");
  const [key, setKey] = useState<string>();
  const { revalidate } = useRevalidator();
  async function create() {
    setKey((await body(api.POST("/keys", { body: { name } }))).key);
    await revalidate();
  }
  return (
    <Dialog title={key ? "Your new key" : "New API key"} close={close} wide={Boolean(key)}>
      {key ? (
        <div className="stack">
          <Notice tone="warn">Copy it now. It is shown only this once.</Notice>
          <Copyable label="API key" text={key} />
          <div className="actions">
            <button className="primary" onClick={close}>
              Done
            </button>
          </div>
        </div>
      ) : (
        <ActionForm submit="Create key" action={create} cancel={close}>
          <LabelledInput label="Name" help="What it is for." required value={name} set={setName} />
        </ActionForm>
      )}
    </Dialog>
  );
}
