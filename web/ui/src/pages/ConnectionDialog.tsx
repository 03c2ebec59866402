import { useState } from "react";
import { api, body } from "../api/client";
import type { Connection, ConnectionType } from "../api/contract";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { Labelled, LabelledInput } from "../controls/Labelled";

// The types that the server has a client for.
const titles: Partial<Record<ConnectionType, string>> = {
  openai_compatible: "Model server (OpenAI-compatible)",
  http: "HTTP service",
};

interface Props {
  editing?: Connection;
  /** The type that a new one starts as. */
  type?: ConnectionType;
  /** A new connection must not replace one of these. */
  taken: readonly Connection[];
  saved: (connection: Connection) => void;
  close: () => void;
}

export function ConnectionDialog({ editing, type: initial = "openai_compatible", taken, saved, close }: Props) {
  const [name, setName] = useState(editing?.name ?? "");
  const [type, setType] = useState((editing?.type ?? initial) as ConnectionType);
  const [address, setAddress] = useState(editing?.base_url ?? "");
  const [key, setKey] = useState("");
  const [secret, setSecret] = useState("");
  const http = type === "http";
  const kept = "Leave it empty to keep the stored one, unless the type or the address changes.";

  async function save() {
    if (!editing && taken.some((other) => other.name === name))
      throw new Error(`A connection named ${name} exists already.`);
    const connection = { type, base_url: address.trim(), api_key: key, signing_secret: http ? secret : "" };
    saved(await body(api.PUT("/connections/{name}", { params: { path: { name } }, body: connection })));
    close();
  }

  return (
    <Dialog title={editing ? `Edit ${name}` : "New connection"} close={close}>
      <ActionForm submit="Save connection" action={save} cancel={close}>
        {!editing && (
          <LabelledInput
            label="Name"
            help={http ? "Nodes refer to it by this name." : `A model is then written ${name || "name"}/model.`}
            required
            pattern="[^\s.\/]+"
            title="Letters, digits, - and _"
            value={name}
            set={setName}
          />
        )}
        <Labelled label="Type">
          {(control) => (
            <select {...control} value={type} onChange={(event) => setType(event.target.value as ConnectionType)}>
              {Object.entries({ [type]: type, ...titles })
                .toSorted(([a], [b]) => b.localeCompare(a))
                .map(([value, title]) => (
                  <option key={value} value={value}>
                    {title}
                  </option>
                ))}
            </select>
          )}
        </Labelled>
        <LabelledInput
          label="Base URL"
          help="The credential is sent to this origin only."
          placeholder={http ? "https://api.example.com" : "http://127.0.0.1:11434/v1"}
          required
          value={address}
          set={setAddress}
        />
        <LabelledInput
          label="API key"
          help={editing?.has_api_key ? kept : "Optional. Sent as a bearer token."}
          type="password"
          autoComplete="new-password"
          value={key}
          set={setKey}
        />
        {http && (
          <LabelledInput
            label="Signing secret"
            help={editing?.has_signing_secret ? kept : "Optional. Signs webhooks, as Standard Webhooks do (whsec_…)."}
            type="password"
            autoComplete="new-password"
            value={secret}
            set={setSecret}
          />
        )}
      </ActionForm>
    </Dialog>
  );
}
