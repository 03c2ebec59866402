// An OAuth2 authorization: the way to the provider, and the way back.
import { create } from "zustand";
import { api, body } from "../api/client";
import type { Connection } from "../api/contract";
import { Notice } from "../controls/Notice";
import { messageOf, useAction } from "../controls/useAction";

// The provider sends the person to a page and not to the API, since the session's cookie does not go with another site's redirect.
export const redirectUri = () => `${location.origin}/connections`;

/** How the last authorization ended. */
export const useConsent = create<{ outcome?: { tone: "good" | "bad"; text: string } }>(() => ({}));

async function complete(query: URLSearchParams): Promise<string> {
  const [state, code] = [query.get("state") ?? "", query.get("code")];
  if (!code) {
    const reason = [query.get("error"), query.get("error_description")].filter(Boolean).join(": ");
    throw new Error(
      `The provider gave no consent (${reason.slice(0, 200) || "it sent no code"}). Nothing has changed.`,
    );
  }
  return (await body(api.POST("/authorizations", { body: { state, code } }))).name;
}

export async function completeConsent(query: URLSearchParams) {
  try {
    useConsent.setState({ outcome: { tone: "good", text: `${await complete(query)} is connected.` } });
  } catch (error) {
    useConsent.setState({ outcome: { tone: "bad", text: messageOf(error) } });
  }
}

const statuses = {
  needed: ["warn", "not connected"],
  connected: ["good", "connected"],
  expired: ["bad", "expired"],
} as const;

interface Props {
  status: NonNullable<Connection["authorization"]>;
  /** Resolves to the connection's name once it is stored. */
  prepare: () => Promise<string>;
}

/** An authorization's status, and the button that leaves for the provider. */
export function ConnectionConsent({ status, prepare }: Props) {
  const { busy, error, start } = useAction();
  const [tone, text] = statuses[status];
  async function connect() {
    const params = { path: { name: await prepare() } };
    const begun = api.POST("/connections/{name}/authorization", { params, body: { redirect_uri: redirectUri() } });
    location.assign((await body(begun)).url);
  }
  return (
    <div className="consent">
      <span className={`badge ${tone}`}>{text}</span>
      <button
        type="button"
        aria-disabled={busy}
        onClick={({ currentTarget: { form } }) => {
          if (!busy && (form?.reportValidity() ?? true)) start(connect);
        }}
      >
        {status === "needed" ? "Connect" : "Connect again"}
      </button>
      {error && <Notice tone="bad">{error}</Notice>}
    </div>
  );
}
