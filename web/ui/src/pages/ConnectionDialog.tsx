import { useState } from "react";
import { api, body } from "../api/client";
import type { Connection } from "../api/contract";
import { ActionForm } from "../controls/ActionForm";
import { Choice } from "../controls/Choice";
import { Dialog } from "../controls/Dialog";
import { ConnectionConsent, redirectUri } from "./ConnectionConsent";
import { ConnectionCredential } from "./ConnectionCredential";
import { credentialParts, draftOf, isForModel, isOverHttp, kinds, requestOf, type Kind } from "./connectionDraft";
import { Secret, Text, Tick, type Editing } from "./ConnectionInputs";
import { TestButton, TestResult, useConnectionTest } from "./ConnectionTest";

interface Props {
  editing?: Connection;
  /** The name and the type that a new one starts with. */
  name?: string;
  type?: Kind["type"];
  /** A new connection must not replace one of these, unless that is from the environment. */
  taken: readonly Connection[];
  saved: (connection: Connection) => void;
  close: () => void;
}

export function ConnectionDialog({
  editing: opened,
  name: wanted,
  type: initial = "openai_compatible",
  taken,
  saved,
  close,
}: Props) {
  const [stored, setStored] = useState(opened);
  const [draft, setDraft] = useState(() => draftOf(initial, opened ?? { name: wanted }));
  const editing: Editing = { draft, stored, change: (part) => setDraft((before) => ({ ...before, ...part })) };
  const { name, kind } = draft;
  const oauth = credentialParts(draft) === "oauth2";

  async function store() {
    if (!stored && taken.some((other) => other.name === name && other.source !== "environment"))
      throw new Error(`A connection named ${name} exists already.`);
    const params = { path: { name } };
    const connection = await body(api.PUT("/connections/{name}", { params, body: requestOf(draft) }));
    setStored(connection);
    saved(connection);
    return name;
  }
  const test = useConnectionTest(store);

  /** A name that was only suggested follows the type. */
  function choose(next: Kind) {
    const suggestion = (of: Kind) => (of.example ? "" : of.title.toLowerCase());
    editing.change({ kind: next, name: !stored && name === suggestion(kind) ? suggestion(next) : name });
  }

  return (
    <Dialog title={stored ? `Edit ${name}` : "New connection"} close={close} wide={oauth}>
      <ActionForm submit="Save connection" action={() => store().then(close)} cancel={close}>
        <div className={oauth ? "columns" : "stack"}>
          <Choice
            label="Type"
            options={kinds.map(({ title }) => [title, title])}
            value={kind.title}
            set={(chosen) => choose(kinds.find(({ title }) => title === chosen) ?? kind)}
          />
          {!stored && (
            <Text
              editing={editing}
              of="name"
              label="Name"
              help={
                isForModel(kind.type)
                  ? `A model is then written ${name || "name"}/model.`
                  : "Nodes refer to it by this name."
              }
              required
              pattern="[^\s.\/]+"
              title="Letters, digits, - and _"
            />
          )}
        </div>
        <Address {...editing} />
        <ConnectionCredential {...editing} />
        {isForModel(kind.type) && <Prices {...editing} />}
        {kind.type === "smtp" && (
          <Text
            editing={editing}
            of="from"
            label="From"
            help="The sender, unless a node names another."
            placeholder="Desk <desk@example.com>"
          />
        )}
        {kind.type === "mcp" && (
          <Tick
            editing={editing}
            of="trust_hints"
            label="Trust its hints"
            help="A tool that the server marks read-only needs no approval."
          />
        )}
        {kind.type === "http" && (
          <Secret
            editing={editing}
            of="signing_secret"
            label="Signing secret"
            help="Optional. Signs webhooks, as Standard Webhooks do (whsec_…)."
          />
        )}
        {oauth && draft.credential === "consent" && (
          <div className="field">
            <ConnectionConsent status={stored?.authorization ?? "needed"} prepare={store} />
            <p className="help">
              Register <code>{redirectUri()}</code> at the provider as the redirect URI. Connecting saves first.
            </p>
          </div>
        )}
        <div
          className="test-in-dialog"
          onClickCapture={(event) => {
            if (event.currentTarget.closest("form")?.reportValidity() === false) event.stopPropagation();
          }}
        >
          <TestButton test={test} />
          <TestResult test={test} of={{ type: kind.type, per_run: draft.per_run }} />
        </div>
      </ActionForm>
    </Dialog>
  );
}

function Address(editing: Editing) {
  const { kind, credential } = editing.draft;
  let help = "The credential is sent to this origin only.";
  let example = kind.example;
  if (isOverHttp(kind.type) && credential === "path") {
    help = "Write {secret} where the key goes, here and in each node’s URL.";
    example = "https://api.telegram.org/bot{secret}";
  } else if (credentialParts(editing.draft) === "password") {
    help = "A user and password in it are moved to their own fields.";
  }
  return (
    <Text
      editing={editing}
      of="base_url"
      label="Base URL"
      help={help}
      placeholder={example ?? "The provider’s own"}
      required={example !== undefined && kind.type !== "http"}
      autoComplete="off"
    />
  );
}

const dollars = { type: "number", min: 0, step: "any", placeholder: "Unknown" };

function Prices(editing: Editing) {
  const { priceIn, priceOut } = editing.draft;
  return (
    <fieldset className="field">
      <div className="columns three">
        <Text editing={editing} of="priceIn" label="Input price" {...dollars} required={priceOut !== ""} />
        <Text editing={editing} of="priceOut" label="Output price" {...dollars} required={priceIn !== ""} />
        <Text editing={editing} of="context" label="Context tokens" type="number" min={1} placeholder="Unknown" />
      </div>
      <p className="help">
        For models that Tenon’s catalogue lacks. Prices are in US dollars for a million tokens; 0 means free.
      </p>
    </fieldset>
  );
}
