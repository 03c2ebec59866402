import { useState } from "react";
import { useNavigate } from "react-router";
import { graphAddress } from "../addresses";
import { createGraph } from "../api/graphs";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { LabelledInput } from "../controls/Labelled";
import { emptyDocument } from "../document/document";

export function NewGraphDialog({ close }: { close: () => void }) {
  const [typed, setTyped] = useState("");
  const navigate = useNavigate();
  async function create() {
    const name = typed.trim();
    await createGraph(name, emptyDocument(name));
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
      </ActionForm>
    </Dialog>
  );
}
