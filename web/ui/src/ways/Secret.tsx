import { useState } from "react";
import { api, body } from "../api/client";
import { Copyable } from "../controls/Copyable";
import { Notice } from "../controls/Notice";
import { useAction } from "../controls/useAction";
import { newSecret, senders, type Webhook } from "./senders";

export function Secret({ name, hook, set }: { name: string; hook: Webhook; set: (hook: Webhook) => void }) {
  const { secret: source, madeWith } = senders[hook.signature];
  const [typed, setTyped] = useState("");
  const [made, setMade] = useState<string>();
  const { busy, error, start } = useAction();
  async function save() {
    set(await body(api.PUT("/graphs/{name}/webhook/secret", { params: { path: { name } }, body: { secret: typed } })));
    setTyped("");
  }
  function fill(secret: string, shown?: string) {
    setTyped(secret);
    setMade(shown);
  }
  return (
    <form
      className="way-part"
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) start(save);
      }}
    >
      <h3>Secret {hook.has_secret && <span className="badge good">set</span>}</h3>
      <div className="way-row">
        <input
          type="password"
          aria-label="Signing secret"
          autoComplete="new-password"
          placeholder={hook.has_secret ? "A new one replaces it" : ""}
          value={typed}
          onChange={(event) => fill(event.target.value)}
        />
        {madeWith !== undefined && (
          <button
            type="button"
            onClick={() => {
              const secret = newSecret(madeWith);
              fill(secret, secret);
            }}
          >
            Make one
          </button>
        )}
        <button disabled={typed.trim() === ""}>Set secret</button>
      </div>
      {made && <Copyable key={made} label="New secret" text={made} />}
      {error && <Notice tone="bad">{error}</Notice>}
      <p className="help">{source} It is stored encrypted, and cannot be read again.</p>
    </form>
  );
}
