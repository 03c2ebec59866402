// Sticky notes. They are the list layout.notes, so they never change a run.
import { asText, at, isList, isObject, withPath } from "../json";
import type { Box } from "./boxes";
import type { GraphDocument } from "./document";

export const noteColors = ["yellow", "green", "blue", "pink"] as const;

export interface Note extends Box {
  text: string;
  color: (typeof noteColors)[number];
}

export const noteSize = { width: 220, height: 130 };

const prefix = "note:";

/** A note's id in a selection. No node's id has a colon. */
export function noteId(index: number): string {
  return prefix + String(index);
}

function written(document: GraphDocument): readonly unknown[] {
  const notes = at(document, "layout", "notes");
  return isList(notes) ? notes : [];
}

function read(note: unknown, index: number): Note {
  const number = (key: string, fallback: number) => {
    const value = at(note, key);
    return typeof value === "number" ? value : fallback;
  };
  return {
    text: asText(isObject(note) ? note.text : note),
    color: noteColors.find((color) => color === at(note, "color")) ?? "yellow",
    // Those with no position stand in a row above the graph.
    x: number("x", index * (noteSize.width + 20)),
    y: number("y", -noteSize.height - 40),
    width: number("width", noteSize.width),
    height: number("height", noteSize.height),
  };
}

/** By id. */
export function notesOf(document: GraphDocument): Map<string, Note> {
  return new Map(written(document).map((note, i) => [noteId(i), read(note, i)]));
}

export function addNotes(document: GraphDocument, notes: readonly Note[]): GraphDocument {
  return notes.length > 0 ? withPath(document, ["layout", "notes"], [...written(document), ...notes]) : document;
}

export function changeNote(document: GraphDocument, id: string, change: Partial<Note>): GraphDocument {
  const notes = written(document).map((note, i) =>
    noteId(i) === id ? { ...(isObject(note) && note), ...read(note, i), ...change } : note,
  );
  return withPath(document, ["layout", "notes"], notes);
}

export function removeNotes(document: GraphDocument, ids: readonly string[]): GraphDocument {
  const kept = written(document).filter((_, i) => !ids.includes(noteId(i)));
  return kept.length < written(document).length ? withPath(document, ["layout", "notes"], kept) : document;
}
