import { useState } from "react";
import { api, body } from "../api/client";
import type { Connection, ConnectionRequest } from "../api/contract";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { Labelled, LabelledInput } from "../controls/Labelled";
import { asText } from "../json";

type Kind = Pick<ConnectionRequest, "type" | "preset"> & { title: string; needsAddress?: boolean };

const ownServer: Kind = { title: "Model server (OpenAI-compatible)", type: "openai_compatible", needsAddress: true };
const kinds: Kind[] = [
  ownServer,
  { title: "OpenAI", type: "openai" },
  { title: "Anthropic", type: "anthropic" },
  { title: "Gemini", type: "openai_compatible", preset: "gemini" },
  { title: "Ollama", type: "openai_compatible", preset: "ollama" },
  { title: "OpenRouter", type: "openai_compatible", preset: "openrouter" },
  { title: "HTTP service", type: "http" },
];

const dollars = { type: "number", min: 0, step: "any", placeholder: "Unknown" };

interface Props {
  editing?: Connection;
  /** The type that a new one starts as. */
  type?: Kind["type"];
  /** A new connection must not replace one of these, unless that is from the environment. */
  taken: readonly Connection[];
  saved: (connection: Connection) => void;
  close: () => void;
}

export function ConnectionDialog({ editing, type: initial = "openai_compatible", taken, saved, close }: Props) {
  const [name, setName] = useState(editing?.name ?? "");
  const [kind, setKind] = useState(
    kinds.find(({ type, preset }) => type === (editing?.type ?? initial) && preset === editing?.preset) ?? ownServer,
  );
  const { type, preset, needsAddress } = kind;
  const [address, setAddress] = useState(editing?.base_url ?? "");
  const [key, setKey] = useState("");
  const [secret, setSecret] = useState("");
  const [priceIn, setPriceIn] = useState(asText(editing?.price?.input));
  const [priceOut, setPriceOut] = useState(asText(editing?.price?.output));
  const [context, setContext] = useState(asText(editing?.context_tokens));
  const http = type === "http";
  const kept = "Leave it empty to keep the stored one, unless the type or the address changes.";

  async function save() {
    if (!editing && taken.some((other) => other.name === name && other.source !== "environment"))
      throw new Error(`A connection named ${name} exists already.`);
    const price = priceIn && priceOut ? { input: Number(priceIn), output: Number(priceOut) } : undefined;
    const rest = http ? { signing_secret: secret } : { price, context_tokens: context ? Number(context) : undefined };
    const connection = { type, preset, base_url: address.trim(), api_key: key, ...rest };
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
            <select
              {...control}
              value={kind.title}
              onChange={({ target }) => setKind(kinds[target.selectedIndex] ?? kind)}
            >
              {kinds.map(({ title }) => (
                <option key={title}>{title}</option>
              ))}
            </select>
          )}
        </Labelled>
        <LabelledInput
          label="Base URL"
          help="The credential is sent to this origin only."
          placeholder={
            http ? "https://api.example.com" : needsAddress ? "http://127.0.0.1:11434/v1" : "The provider’s own"
          }
          required={needsAddress}
          value={address}
          set={setAddress}
        />
        <LabelledInput
          label="API key"
          help={editing?.has_api_key ? kept : "Leave it empty if the other end needs none."}
          type="password"
          autoComplete="new-password"
          value={key}
          set={setKey}
        />
        {!http && (
          <fieldset className="field">
            <div className="columns three">
              <LabelledInput
                label="Input price"
                {...dollars}
                required={priceOut !== ""}
                value={priceIn}
                set={setPriceIn}
              />
              <LabelledInput
                label="Output price"
                {...dollars}
                required={priceIn !== ""}
                value={priceOut}
                set={setPriceOut}
              />
              <LabelledInput
                label="Context tokens"
                type="number"
                min={1}
                placeholder="Unknown"
                value={context}
                set={setContext}
              />
            </div>
            <p className="help">
              For models that Tenon’s catalogue lacks. Prices are in US dollars for a million tokens; 0 means free.
            </p>
          </fieldset>
        )}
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
