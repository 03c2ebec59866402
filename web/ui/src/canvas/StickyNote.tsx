import { NodeResizeControl, type NodeProps } from "@xyflow/react";
import { memo, use } from "react";
import { changeNote, notesOf } from "../document/notes";
import { EditingContext } from "./editing";
import { useScene } from "./scene";

/** A note. Selected alone, its text is a field. */
export const StickyNote = memo(
  function StickyNote({ id }: NodeProps) {
    const edit = use(EditingContext)?.edit;
    const text = useScene(({ document }) => notesOf(document).get(id)?.text ?? "");
    const color = useScene(({ document }) => notesOf(document).get(id)?.color);
    const alone = useScene(({ selection }) => selection.length === 1 && selection[0] === id);
    return (
      <div className="sticky" data-color={color}>
        {edit && alone ? (
          <>
            <textarea
              className="nodrag nowheel"
              aria-label="Text of the note"
              placeholder="Write a note"
              value={text}
              onChange={({ target }) => edit((document) => changeNote(document, id, { text: target.value }))}
            />
            <NodeResizeControl
              minWidth={120}
              minHeight={60}
              onResizeEnd={(_, { width, height }) => edit((document) => changeNote(document, id, { width, height }))}
            />
          </>
        ) : (
          <p>{text}</p>
        )}
      </div>
    );
  },
  (a, b) => a.id === b.id,
);
