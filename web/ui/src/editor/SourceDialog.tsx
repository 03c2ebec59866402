import { useState } from "react";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { JsonInput, typedJson } from "../controls/JsonInput";
import { layOut } from "../document/layout";
import { requireFinished } from "../document/unfinished";
import { isObject, prettyJson } from "../json";
import { useDraftStore } from "./draft";

/** The whole document as text: the way to mend what cannot be drawn, such as an edge to no node. */
export function SourceDialog({ close }: { close: () => void }) {
  const { document, stored, types, edit } = useDraftStore().getState();
  const [text, setText] = useState(() => prettyJson(document));
  function apply() {
    requireFinished({ document, types }, "First,");
    const typed = typedJson(text);
    if (!isObject(typed)) throw new Error("A graph is an object with version, name, nodes and edges.");
    edit(() => layOut({ ...typed, name: stored.name }, types));
    close();
  }
  return (
    <Dialog title="Edit as JSON" close={close} wide>
      <ActionForm submit="Apply" action={() => Promise.resolve().then(apply)} cancel={close}>
        <JsonInput label="Document" text={text} set={setText} />
      </ActionForm>
    </Dialog>
  );
}
