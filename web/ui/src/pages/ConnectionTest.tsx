import { LoaderCircle, PlugZap } from "lucide-react";
import { useId, useState } from "react";
import { api, body } from "../api/client";
import type { Connection } from "../api/contract";
import type { components } from "../api/schema";
import { isComposing } from "../controls/composition";
import { LabelledInput } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { useAction } from "../controls/useAction";
import { isForModel } from "./connectionDraft";

type Schemas = components["schemas"];

export function testConnection(name: string, request: Schemas["ConnectionTestRequest"] = {}) {
  return body(api.POST("/connections/{name}/test", { params: { path: { name } }, body: request }));
}

/** Tests a connection. prepare resolves to its name once the server has what is to be tested. */
export function useConnectionTest(prepare: () => Promise<string>) {
  const { busy, error, start } = useAction();
  const [request, setRequest] = useState<Schemas["ConnectionTestRequest"]>({});
  const [found, setFound] = useState<Schemas["ConnectionTest"]>();
  function run() {
    if (busy) return;
    start(async () => {
      const result = await testConnection(await prepare(), request);
      setFound((before) => ({ ...result, names: result.names ?? before?.names }));
    });
  }
  return { busy, error, found, request, setRequest, run };
}

type Test = ReturnType<typeof useConnectionTest>;

export function TestButton({ test: { busy, run }, label, small }: { test: Test; label?: string; small?: boolean }) {
  return (
    <button type="button" className={small ? "small" : undefined} aria-label={label} aria-disabled={busy} onClick={run}>
      {busy ? <LoaderCircle className="spin" /> : <PlugZap />} {small ? "Test" : "Save and test"}
    </button>
  );
}

/** What a test found, and the fields that take the next one further. */
export function TestResult({ test, of: { type, per_run } }: { test: Test; of: Pick<Connection, "type" | "per_run"> }) {
  const { busy, error, found, request, setRequest, run } = test;
  const list = useId();
  if (error) return <Notice tone="bad">{error}</Notice>;
  if (!found) return null;
  const field = (key: keyof typeof request) => ({
    value: request[key] ?? "",
    set: (text: string) => setRequest({ ...request, [key]: text || undefined }),
    autoComplete: "off",
  });
  const further = isForModel(type) || type === "http" || per_run;
  return (
    <div className="test-result" role="group" aria-label="Test result" aria-busy={busy}>
      <div role="status">
        <Notice tone={found.ok ? "good" : "bad"}>
          {found.code === "secret_required"
            ? "It has no credential of its own. Give a token to test with."
            : found.message}
          {type === "mcp" && found.ok && <p className="help">{found.names?.slice(0, 30).join(", ")}</p>}
        </Notice>
      </div>
      {further && (
        <div
          className="test-further"
          onKeyDown={(event) => {
            if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement) || isComposing(event)) return;
            event.preventDefault();
            run();
          }}
        >
          {per_run && <LabelledInput label="Token to test with" type="password" {...field("secret")} />}
          {type === "http" && <LabelledInput label="Path to read" placeholder="/me" {...field("path")} />}
          {isForModel(type) && (
            <LabelledInput
              label="Have a model say a word"
              placeholder={found.names?.[0] ?? "Its name"}
              list={list}
              {...field("model")}
            />
          )}
          <datalist id={list}>
            {found.names?.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          <button type="button" aria-disabled={busy} onClick={run}>
            Test again
          </button>
        </div>
      )}
    </div>
  );
}
