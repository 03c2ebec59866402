import { Trash2 } from "lucide-react";
import { Section } from "../controls/Section";
import { remove } from "../document/edits";
import { useDraft } from "./draft";

/** For an edge, or several things at once. */
export function SelectionPanel() {
  const selection = useDraft((draft) => draft.selection);
  const edit = useDraft((draft) => draft.edit);
  return (
    <Section title="Selected">
      {selection.map((id) => (
        <code key={id}>{id}</code>
      ))}
      <button className="small" onClick={() => edit((document) => remove(document, selection))}>
        <Trash2 /> Delete
      </button>
    </Section>
  );
}
