import { useState } from "react";
import { useNavigate } from "react-router";
import { graphAddress } from "../addresses";
import type { Connection } from "../api/contract";
import { createGraph } from "../api/graphs";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { LabelledInput } from "../controls/Labelled";
import { emptyDocument } from "../document/document";
import { forgetTrial, trialOf } from "../try/trial";
import { isForModel } from "./connectionDraft";
import { ModelPicker } from "./ModelPicker";
import { assistantDocument } from "./starter";

const starters = [
  ["empty", "An empty canvas", "Add the nodes yourself."],
  ["assistant", "An assistant", "An agent to chat with, ready to run."],
] as const;

export type Starter = (typeof starters)[number][0];

interface Props {
  from: Starter;
  connections: readonly Connection[];
  close: () => void;
}

export function NewGraphDialog({ from, connections, close }: Props) {
  const [starter, setStarter] = useState(from);
  const [typed, setTyped] = useState(from === "assistant" ? "assistant" : "");
  const [model, setModel] = useState("");
  const navigate = useNavigate();
  const connected = connections.some(({ type }) => isForModel(type));
  async function create() {
    const name = typed.trim();
    await createGraph(name, starter === "empty" ? emptyDocument(name) : assistantDocument(name, model));
    forgetTrial(name);
    if (starter === "assistant") trialOf(name).setState({ pane: "chat" });
    await navigate(graphAddress(name));
  }
  return (
    <Dialog title="New graph" close={close}>
      <ActionForm submit="Create" action={create} cancel={close}>
        <LabelledInput
          label="Name"
          help="Its address in URLs: letters, digits, - and _."
          required
          pattern="\s*[^\s.\/]+\s*"
          title="Letters, digits, - and _"
          value={typed}
          set={setTyped}
        />
        {connected && (
          <div className="answers" role="radiogroup" aria-label="Start from">
            {starters.map(([value, title, help]) => (
              <label key={value}>
                <input type="radio" name="starter" checked={starter === value} onChange={() => setStarter(value)} />
                <b>{title}</b>
                <small>{help}</small>
              </label>
            ))}
          </div>
        )}
        {starter === "assistant" && <ModelPicker connections={connections} set={setModel} />}
      </ActionForm>
    </Dialog>
  );
}
