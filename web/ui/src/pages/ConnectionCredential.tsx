import { credentialParts, credentials, isOverHttp, type Credential } from "./connectionDraft";
import { Choice } from "../controls/Choice";
import { Secret, Text, Tick, type Editing } from "./ConnectionInputs";

export function ConnectionCredential(editing: Editing) {
  const { draft, change } = editing;
  const { type } = draft.kind;
  const credential = isOverHttp(type) ? draft.credential : undefined;
  const parts = credentialParts(draft);
  const keyHelp = type === "slack" ? "A bot token (xoxb-…)." : "Leave it empty if the other end needs none.";
  return (
    <>
      {credential && (
        <Choice
          label="Credential"
          options={Object.entries(credentials)}
          value={credential}
          set={(chosen) => change({ credential: chosen as Credential })}
        />
      )}
      {credential === "header" && (
        <Text editing={editing} of="auth_name" label="Header" placeholder="X-API-Key" required />
      )}
      {credential === "query" && <Text editing={editing} of="auth_name" label="Parameter" placeholder="key" required />}
      {parts === "key" && !draft.per_run && (
        <Secret
          editing={editing}
          of="api_key"
          label="API key"
          help={(credential ?? "bearer") === "bearer" ? keyHelp : undefined}
        />
      )}
      {parts === "password" && (
        <div className="columns">
          <Text editing={editing} of="username" label="Username" autoComplete="off" />
          {!draft.per_run && <Secret editing={editing} of="password" label="Password" />}
        </div>
      )}
      {parts === "oauth2" ? (
        <Client {...editing} />
      ) : (
        <Tick
          editing={editing}
          of="per_run"
          label="Each run brings its own"
          help="No credential is stored. A run is started with its user’s, in secrets."
        />
      )}
    </>
  );
}

function Client(editing: Editing) {
  return (
    <>
      <div className="columns">
        {editing.draft.credential === "consent" && (
          <Text editing={editing} of="authorize_url" label="Authorization URL" type="url" required />
        )}
        <Text editing={editing} of="token_url" label="Token URL" type="url" required />
      </div>
      <div className="columns">
        <Text editing={editing} of="client_id" label="Client ID" autoComplete="off" required />
        <Secret editing={editing} of="client_secret" label="Client secret" />
      </div>
      <div className="columns">
        <Text editing={editing} of="scope" label="Scopes" placeholder="With spaces between" />
        <Text editing={editing} of="oauth_params" label="Further parameters" placeholder="audience=…&prompt=consent" />
      </div>
      <Tick
        editing={editing}
        of="secretInBody"
        label="Send the client secret in the body, not as basic authentication"
      />
    </>
  );
}
