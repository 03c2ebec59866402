import { Pencil, Pin, PinOff, StepForward } from "lucide-react";
import { useState } from "react";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { JsonInput, typedJson } from "../controls/JsonInput";
import { Labelled } from "../controls/Labelled";
import type { Member } from "../document/bodies";
import { errorPort } from "../document/document";
import { useDraft, useDraftStore } from "../editor/draft";
import { own, prettyJson } from "../json";
import { useMay } from "../team/role";
import { startTest } from "./start";
import { stateOf, type Pin as Pinned } from "./trial";
import { useTrial, useTrialStore } from "./useTrial";

/** For a node's panel: run it alone, or pin its result. */
export function NodeTry({ node: { path, owner } }: { node: Member }) {
  const [draft, { pin, unpin }] = [useDraftStore(), useTrialStore().getState()];
  const outline = useDraft(({ report }) => own(report.nodes, path));
  const pinned = useTrial(({ pins }) => own(pins, path));
  const state = useTrial(({ shown }) => stateOf(shown, path));
  const real = useTrial(({ writes }) => writes === "real");
  const [editing, setEditing] = useState(false);
  if (!useMay("builder") || !outline || outline.entry) return null;

  const ports = outline.ports.filter((port) => port !== "" && port !== errorPort);
  const gave = state?.status === "succeeded" || state?.status === "superseded" ? state : undefined;
  const alone = !owner && !outline.is_tool;
  return (
    <div className="node-try" role="group" aria-label="Try this node">
      {alone && !pinned && (
        <button className="small" onClick={() => void startTest(draft, { node: path })}>
          <StepForward /> {real && outline.writes ? "Run this node for real" : "Run this node"}
        </button>
      )}
      {pinned ? (
        <>
          <button className="small" onClick={() => setEditing(true)}>
            <Pencil /> Edit the pin
          </button>
          <button className="small" onClick={() => unpin(path)}>
            <PinOff /> Unpin
          </button>
        </>
      ) : (
        <button className="small" onClick={() => (gave ? pin(path, gave.result, gave.port) : setEditing(true))}>
          <Pin /> {gave ? "Pin this result" : "Pin a result…"}
        </button>
      )}
      {editing && <PinDialog path={path} ports={ports} pinned={pinned} close={() => setEditing(false)} />}
    </div>
  );
}

function PinDialog({
  path,
  ports,
  pinned,
  close,
}: {
  path: string;
  ports: string[];
  pinned?: Pinned;
  close: () => void;
}) {
  const { pin } = useTrialStore().getState();
  const [text, setText] = useState(prettyJson(pinned ? pinned.result : {}));
  const [port, setPort] = useState(ports.find((port) => port === pinned?.port) ?? ports[0]);
  const save = () =>
    Promise.resolve(text)
      .then(typedJson)
      .then((result) => pin(path, result, port))
      .then(close);
  return (
    <Dialog title={`Pin a result of ${path}`} close={close} wide>
      <ActionForm submit="Pin" action={save} cancel={close}>
        <JsonInput
          label="Result"

          text={text}
          set={setText}
        />
        {port !== undefined && (
          <Labelled label="Leaves by">
            {(tied) => (
              <select {...tied} value={port} onChange={({ target }) => setPort(target.value)}>
                {ports.map((name) => (
                  <option key={name}>{name}</option>
                ))}
              </select>
            )}
          </Labelled>
        )}
      </ActionForm>
    </Dialog>
  );
}
