import { Pencil, Plus } from "lucide-react";
import { useEffect, useState } from "react";
import { replace, useLoaderData, useRevalidator, type LoaderFunctionArgs } from "react-router";
import { api, body } from "../api/client";
import type { Connection } from "../api/contract";
import { DeleteButton } from "../controls/DeleteButton";
import { Empty } from "../controls/Empty";
import { Notice } from "../controls/Notice";
import { useMay } from "../team/role";
import { completeConsent, ConnectionConsent, useConsent } from "./ConnectionConsent";
import { ConnectionDialog } from "./ConnectionDialog";
import { draftOf } from "./connectionDraft";
import { TestButton, TestResult, useConnectionTest } from "./ConnectionTest";

export async function loadConnections({ request }: LoaderFunctionArgs) {
  const query = new URL(request.url).searchParams;
  if (query.has("state")) {
    await completeConsent(query);
    return replace("/connections"); // The code has no place in the history.
  }
  return body(api.GET("/connections"));
}

export function ConnectionsPage() {
  const { connections } = useLoaderData<typeof loadConnections>();
  const { revalidate } = useRevalidator();
  const [dialog, setDialog] = useState<{ editing?: Connection }>();
  const may = useMay("admin");
  const [outcome] = useState(useConsent.getState().outcome);
  useEffect(() => useConsent.setState({ outcome: undefined }), []);
  return (
    <main className="page">
      <title>Connections · Tenon</title>
      <header className="page-title">
        <div>
          <h1>Connections</h1>
          <p>Addresses and credentials that graphs use by name. Secrets are stored encrypted, and never shown again.</p>
        </div>
        {may && (
          <button className="primary" onClick={() => setDialog({})}>
            <Plus /> New connection
          </button>
        )}
      </header>
      {outcome && (
        <div className="consent-outcome">
          <Notice tone={outcome.tone}>{outcome.text}</Notice>
        </div>
      )}
      {connections.length === 0 ? (
        <Empty title="No connections yet">
          <p>
            An agent needs a model. {may ? "Choose New connection to add" : "An admin can add"} a provider, or a model
            server of your own.
          </p>
        </Empty>
      ) : (
        <ul className="rows">
          {connections.map((connection) => (
            <Row key={connection.name} connection={connection} edit={() => setDialog({ editing: connection })} />
          ))}
        </ul>
      )}
      {dialog && (
        <ConnectionDialog
          {...dialog}
          taken={connections}
          close={() => setDialog(undefined)}
          saved={() => void revalidate()}
        />
      )}
    </main>
  );
}

function Row({ connection, edit }: { connection: Connection; edit: () => void }) {
  const { name, problem, price, context_tokens } = connection;
  const facts = [
    connection.base_url || (connection.command ?? (connection.type !== "http" && "The provider’s own address")),
    connection.username && `as ${connection.username}`,
    connection.from && `from ${connection.from}`,
    price && `$${price.input} in and $${price.output} out for a million tokens`,
    context_tokens && `a context of ${context_tokens.toLocaleString("en")} tokens`,
  ];
  const test = useConnectionTest(() => Promise.resolve(name));
  const may = useMay("admin");
  return (
    <li className="connection">
      <div>
        <b>{name}</b>
        <p className="help">{facts.filter(Boolean).join(" · ")}</p>
        {problem && <p className="problem bad">{problem}</p>}
      </div>
      {may && connection.authorization && (
        <ConnectionConsent status={connection.authorization} prepare={() => Promise.resolve(name)} />
      )}
      {connection.has_api_key && <span className="badge good">has a key</span>}
      {connection.has_password && <span className="badge good">has a password</span>}
      {connection.per_run && <span className="badge plain">each run’s own</span>}
      {connection.auth === "oauth2" && <span className="badge plain">OAuth2</span>}
      {connection.has_signing_secret && <span className="badge good">signs</span>}
      {connection.type && <span className="badge plain">{draftOf(connection.type, connection).kind.title}</span>}
      {may && <TestButton test={test} label={`Test ${name}`} small />}
      {connection.source !== "stored" ? (
        <span className="faint">from the {connection.source === "file" ? "connections file" : "environment"}</span>
      ) : (
        may && (
          <>
            <button className="icon" aria-label={`Edit ${name}`} title="Edit" onClick={edit}>
              <Pencil />
            </button>
            <DeleteButton
              name={name}
              consequence="Runs of graphs that use it will fail."
              action={() => api.DELETE("/connections/{name}", { params: { path: { name } } })}
            />
          </>
        )
      )}
      <TestResult test={test} of={connection} />
    </li>
  );
}
