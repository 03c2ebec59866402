import { Terminal } from "lucide-react";
import { useState } from "react";
import { api, body } from "../api/client";
import type { Form } from "../api/contract";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { Labelled } from "../controls/Labelled";
import { Notice } from "../controls/Notice";
import { isObject, type JsonObject } from "../json";
import { Points } from "../run/Points";

/** What a command says of a request. One that it leaves out is unset, so that nothing of an earlier request stays. */
const ofTheRequest = ["method", "url", "query", "headers", "body", "body_type"];

export function makesRequests({ properties = {} }: Form): boolean {
  return ofTheRequest.every((key) => key in properties);
}

/** Fills an HTTP node's settings from a curl command. The server reads the command, and never runs it. */
export function ImportRequest({ settings, set }: { settings: unknown; set: (settings: JsonObject) => void }) {
  const [command, setCommand] = useState<string>();
  const [notes, setNotes] = useState<readonly string[]>();
  const close = () => setCommand(undefined);
  async function read() {
    const answer = await body(api.POST("/curl", { body: { command: command ?? "" } }));
    const kept = Object.entries(isObject(settings) ? settings : {}).filter(([key]) => !ofTheRequest.includes(key));
    set({ ...Object.fromEntries(kept), ...answer.settings });
    setNotes(answer.notes);
    close();
  }
  return (
    <>
      <button className="small" onClick={() => setCommand("")}>
        <Terminal /> Import from curl
      </button>
      {notes && (
        <div role="status" aria-label="Import">
          <Notice tone={notes.length > 0 ? "warn" : "good"}>
            {notes.length > 0 ? <b>Imported, with notes:</b> : "Imported, with nothing left out."}
            <Points points={notes} />
          </Notice>
        </div>
      )}
      {command !== undefined && (
        <Dialog title="Import from curl" close={close} wide>
          <ActionForm submit="Import" action={read} cancel={close}>
            <Labelled
              label="Command"
              help="It replaces this node’s method, URL, query, headers and body. It is not run."
            >
              {(control) => (
                <textarea
                  {...control}
                  className="code tall"
                  required
                  spellCheck={false}
                  placeholder="curl https://api.example.com/orders -d status=open"
                  value={command}
                  onChange={({ target }) => setCommand(target.value)}
                />
              )}
            </Labelled>
          </ActionForm>
        </Dialog>
      )}
    </>
  );
}
