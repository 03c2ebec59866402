// Edits of all that is selected: nodes at any depth, edges and notes.
import { contentsOf, outermost, type Types } from "./bodies";
import type { GraphDocument, Point } from "./document";
import { remove } from "./edits";
import { shift } from "./frames";
import { changeNote, notesOf, removeNotes } from "./notes";

export function removeAll(document: GraphDocument, ids: readonly string[]): GraphDocument {
  return removeNotes(remove(document, ids), ids);
}

export function nudge(document: GraphDocument, ids: readonly string[], by: Point, types: Types): GraphDocument {
  const paths = outermost(contentsOf({ document, types }), ids).map(({ path }) => path);
  return [...notesOf(document)]
    .filter(([id]) => ids.includes(id))
    .reduce((rest, [id, { x, y }]) => changeNote(rest, id, { x: x + by.x, y: y + by.y }), shift(document, paths, by));
}
