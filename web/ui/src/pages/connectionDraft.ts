// A connection as its dialog holds it, and the request that saves it.
import type { Connection, ConnectionRequest } from "../api/contract";
import { asText } from "../json";

export type Kind = Pick<ConnectionRequest, "type" | "preset"> & {
  title: string;
  /** An address to show as an example, if the type has none of its own. */
  example?: string;
};

const ownServer: Kind = {
  title: "Model server (OpenAI-compatible)",
  type: "openai_compatible",
  example: "http://127.0.0.1:11434/v1",
};

export const kinds: Kind[] = [
  ownServer,
  { title: "OpenAI", type: "openai" },
  { title: "Anthropic", type: "anthropic" },
  { title: "Gemini", type: "openai_compatible", preset: "gemini" },
  { title: "Ollama", type: "openai_compatible", preset: "ollama" },
  { title: "OpenRouter", type: "openai_compatible", preset: "openrouter" },
  { title: "HTTP service", type: "http", example: "https://api.example.com" },
  { title: "MCP server", type: "mcp", example: "https://tools.example.com/mcp" },
  { title: "Postgres", type: "postgres", example: "postgres://host:5432/database?sslmode=verify-full" },
  { title: "Mail (SMTP)", type: "smtp", example: "smtp://host:587 or smtps://host:465" },
  { title: "Slack", type: "slack" },
];

export const credentials = {
  bearer: "Bearer token",
  header: "Key in a header",
  query: "Key in the query",
  path: "Key in the path",
  basic: "Username and password",
  client: "OAuth2, client credentials",
  consent: "OAuth2, with a person’s consent",
};
export type Credential = keyof typeof credentials;

export function isForModel(type: string): boolean {
  return ["openai_compatible", "openai", "anthropic"].includes(type);
}

export function isOverHttp(type: string): boolean {
  return type === "http" || type === "mcp";
}

function credentialOf({ auth, authorize_url, username, base_url }: Partial<Connection>): Credential {
  if (auth === "oauth2") return authorize_url ? "consent" : "client";
  return auth ?? (username ? "basic" : base_url?.includes("{secret}") ? "path" : "bearer");
}

export function draftOf(type: string, shown: Partial<Connection> = {}) {
  return {
    kind: kinds.find((kind) => kind.type === (shown.type ?? type) && kind.preset === shown.preset) ?? ownServer,
    credential: credentialOf(shown),
    name: shown.name ?? "",
    base_url: shown.base_url ?? "",
    auth_name: shown.auth_name ?? "",
    username: shown.username ?? "",
    from: shown.from ?? "",
    token_url: shown.token_url ?? "",
    authorize_url: shown.authorize_url ?? "",
    client_id: shown.client_id ?? "",
    scope: shown.scope ?? "",
    oauth_params: new URLSearchParams(shown.oauth_params).toString(),
    priceIn: asText(shown.price?.input),
    priceOut: asText(shown.price?.output),
    context: asText(shown.context_tokens),
    api_key: "",
    password: "",
    client_secret: "",
    signing_secret: "",
    secretInBody: shown.client_auth === "body",
    trust_hints: shown.trust_hints ?? false,
    per_run: shown.per_run ?? false,
  };
}

export type ConnectionDraft = ReturnType<typeof draftOf>;

/** What the credential consists of, whichever type has it. */
export function credentialParts({ kind: { type }, credential }: ConnectionDraft): "key" | "password" | "oauth2" {
  if (!isOverHttp(type)) return type === "postgres" || type === "smtp" ? "password" : "key";
  if (credential === "client" || credential === "consent") return "oauth2";
  return credential === "basic" ? "password" : "key";
}

function credentialRequest(draft: ConnectionDraft): Partial<ConnectionRequest> {
  const { credential, per_run, username, password, api_key, token_url, client_id, client_secret, scope } = draft;
  if (credentialParts(draft) === "oauth2") {
    return {
      auth: "oauth2",
      ...{ token_url, client_id, client_secret, scope },
      authorize_url: credential === "consent" ? draft.authorize_url : undefined,
      client_auth: draft.secretInBody ? "body" : undefined,
      oauth_params: Object.fromEntries(new URLSearchParams(draft.oauth_params)),
    };
  }
  // The default is left unsaid, so that the server can tell the kind from a pasted address.
  const named = isOverHttp(draft.kind.type) && (credential === "header" || credential === "query");
  const said = named || (isOverHttp(draft.kind.type) && (credential === "basic" || credential === "path"));
  const how = said ? { auth: credential, auth_name: named ? draft.auth_name : undefined } : {};
  if (credentialParts(draft) === "password") return { ...how, username, ...(per_run ? { per_run } : { password }) };
  return { ...how, ...(per_run ? { per_run } : { api_key }) };
}

/** Leaves out what was typed for another type or credential. */
export function requestOf(draft: ConnectionDraft): ConnectionRequest {
  const { kind, base_url, priceIn, priceOut, context } = draft;
  const request: ConnectionRequest = { type: kind.type, preset: kind.preset, base_url, ...credentialRequest(draft) };
  if (kind.type === "http") request.signing_secret = draft.signing_secret;
  if (kind.type === "mcp") request.trust_hints = draft.trust_hints;
  if (kind.type === "smtp") request.from = draft.from;
  if (isForModel(kind.type) && context) request.context_tokens = Number(context);
  if (isForModel(kind.type) && priceIn && priceOut)
    request.price = { input: Number(priceIn), output: Number(priceOut) };
  return request;
}
