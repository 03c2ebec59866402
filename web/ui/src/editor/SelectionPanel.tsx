import { Trash2 } from "lucide-react";
import { mod } from "../controls/keys";
import { Section } from "../controls/Section";
import { contentsOf } from "../document/bodies";
import { changeNote, noteColors, notesOf } from "../document/notes";
import { removeAll } from "../document/selections";
import { useMay } from "../team/role";
import { useDraft, useDraftStore } from "./draft";

const mostListed = 12;

/** For an edge, a note, or several things at once. */
export function SelectionPanel() {
  const { edit, select } = useDraftStore().getState();
  const selection = useDraft((draft) => draft.selection);
  const notes = notesOf(useDraft((draft) => draft.document));
  const { nodes } = useDraft(contentsOf);
  const editable = useMay("builder");
  const [first = "", second] = selection;
  const note = second === undefined ? notes.get(first) : undefined;
  const listed = selection.filter((id) => second === undefined || nodes.has(id));
  function remove() {
    edit((document) => removeAll(document, selection));
    select([]);
  }
  return (
    <Section title={note ? "Sticky note" : "Selected"}>
      {note ? (
        <fieldset className="swatches" aria-label="Colour" disabled={!editable}>
          {noteColors.map((color) => (
            <input
              key={color}
              type="radio"
              name="color"
              aria-label={color}
              data-color={color}
              checked={note.color === color}
              onChange={() => edit((document) => changeNote(document, first, { color }))}
            />
          ))}
        </fieldset>
      ) : (
        <div className="entry">
          {listed.slice(0, mostListed).map((id) => (
            <code key={id}>{id}</code>
          ))}
          {listed.length > mostListed && <span className="faint">and {listed.length - mostListed} more</span>}
        </div>
      )}
      {editable && (
        <>
          <p className="help">
            {note
              ? "Write on the note itself. Drag its top to move it, and its corner to size it."
              : second === undefined
                ? `On a flow edge, Add node or ${mod}+K inserts a node.`
                : `Drag one to move them all. ${mod}+C copies them as text, for any graph, and ${mod}+D duplicates them.`}
          </p>
          <button className="small" onClick={remove}>
            <Trash2 /> Delete
          </button>
        </>
      )}
    </Section>
  );
}
