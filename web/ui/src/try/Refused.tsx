import { Plus } from "lucide-react";
import { useState } from "react";
import { Refusal } from "../api/client";
import type { Connection } from "../api/contract";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { Notice } from "../controls/Notice";
import { messageOf } from "../controls/useAction";
import { useDraft, useDraftStore } from "../editor/draft";
import { asText, at, isList, isObject } from "../json";
import { ConnectionDialog } from "../pages/ConnectionDialog";
import { isForModel, type Kind } from "../pages/connectionDraft";
import { ModelPicker } from "../pages/ModelPicker";
import { useMay } from "../team/role";
import { namesModel } from "./start";
import { useTrial, useTrialStore } from "./useTrial";

const typeFor: Record<string, Kind["type"]> = {
  model: "openai_compatible",
  http: "http",
  mcp: "mcp",
  sql: "postgres",
  mail: "smtp",
  slack: "slack",
};

/** Why a test run did not start, with the way to mend it where there is one. */
export function Refused() {
  const draft = useDraftStore();
  const refusal = useTrial(({ refusal }) => refusal);
  const { code, details } = refusal instanceof Refusal ? refusal : { code: "", details: undefined };
  const [name, purpose] = [asText(at(details, "connection")), asText(at(details, "purpose"))];
  const faulty = useDraft(
    ({ report }) => code === "invalid_graph" && report.problems.find(({ node, warning }) => node && !warning)?.node,
  );
  if (refusal === undefined) return null;
  if (name && code === "secret_required")
    return (
      <Notice tone="warn">
        {name} has no credential of its own. Type a token under Secret for {name}, and run again.
      </Notice>
    );
  if (name)
    return (
      <ConnectionFix
        name={name}
        purpose={purpose}
        problem={code === "unknown_connection" ? undefined : messageOf(refusal)}
      />
    );
  return (
    <>
      <Notice tone="bad">
        <b>Not started:</b> {messageOf(refusal)}
      </Notice>
      {faulty && (
        <button className="small" onClick={() => draft.getState().select([faulty])}>
          Open {faulty}
        </button>
      )}
    </>
  );
}

function withModel(value: unknown, connection: string, model: string): unknown {
  if (isList(value)) return value.map((item) => withModel(item, connection, model));
  if (!isObject(value)) return value;
  const named = (key: string, inner: unknown) => namesModel(key) && asText(inner).startsWith(`${connection}/`);
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, named(key, inner) ? model : withModel(inner, connection, model)]),
  );
}

function ConnectionFix({ name, purpose, problem }: { name: string; purpose: string; problem?: string }) {
  const [draft, trial] = [useDraftStore(), useTrialStore()];
  const connections = useDraft(({ connections }) => connections);
  const [dialog, setDialog] = useState<"connection" | "model">();
  const [model, setModel] = useState("");
  const admin = useMay("admin");
  const existing = connections.find((connection) => connection.name === name);
  const editable = admin && (!existing || existing.source === "stored");
  const hasOthers = purpose === "model" && connections.some((other) => other !== existing && isForModel(other.type));
  const [mended, setMended] = useState(false);

  function saved(connection: Connection) {
    draft.getState().addConnection(connection);
    setMended(true);
  }
  function close() {
    setDialog(undefined);
  }
  function switchModel() {
    draft.getState().edit((document) => ({ ...document, nodes: withModel(document.nodes, name, model) }));
    trial.setState({ refusal: undefined });
    return Promise.resolve();
  }
  return (
    <>
      {mended ? (
        <Notice tone="good">The connection is saved. Try again.</Notice>
      ) : (
        <Notice tone="bad">
          <b>Not started:</b>{" "}
          {problem ?? (
            <>
              this graph needs a {purpose === "model" && "model "}connection named <b>{name}</b>, and there is none yet.
            </>
          )}
          {!admin && " An admin can mend that under Connections."}
        </Notice>
      )}
      <div className="fixes">
        {editable && !mended && (
          <button className="primary" onClick={() => setDialog("connection")}>
            {!existing && <Plus />} {existing ? "Edit" : "Add"} the connection {name}
          </button>
        )}
        {(hasOthers || (mended && purpose === "model")) && (
          <button onClick={() => setDialog("model")}>Use another model</button>
        )}
      </div>
      {dialog === "connection" && (
        <ConnectionDialog
          editing={existing}
          name={name}
          type={typeFor[purpose]}
          taken={connections}
          saved={saved}
          close={close}
        />
      )}
      {dialog === "model" && (
        <Dialog title="Use another model" close={close}>
          <ActionForm submit="Use it" action={switchModel} cancel={close}>
            <p>Every node of this graph that names a model of {name} gets this one.</p>
            <ModelPicker connections={connections} set={setModel} />
          </ActionForm>
        </Dialog>
      )}
    </>
  );
}
