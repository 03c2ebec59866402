import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api, body } from "../api/client";
import { Copyable } from "../controls/Copyable";
import { Notice } from "../controls/Notice";
import { useAction } from "../controls/useAction";
import { quoted } from "../editor/curl";

/** Makes the key that the commands read from TENON_API_KEY. It is shown until the dialog closes. */
export function KeyMaker({ graph }: { graph: string }) {
  const [key, setKey] = useState<string>();
  const { busy, error, start } = useAction();
  async function make() {
    setKey((await body(api.POST("/keys", { body: { name: `Calls to ${graph}`.slice(0, 100), graphs: [graph] } }))).key);
  }
  return (
    <div className="way-part">
      {key ? (
        <>
          <p className="help">
            This key can call only {graph}, and is shown only this once. Paste this into your terminal first.
          </p>
          <Copyable label="Your new key" text={`export TENON_API_KEY=${quoted(key)}`} />
        </>
      ) : (
        <div className="way-row">
          <p className="help">
            It reads an API key from <code>TENON_API_KEY</code>.
          </p>
          <button aria-disabled={busy} onClick={() => busy || start(make)}>
            <KeyRound /> Make a key
          </button>
        </div>
      )}
      {error && <Notice tone="bad">{error}</Notice>}
    </div>
  );
}
