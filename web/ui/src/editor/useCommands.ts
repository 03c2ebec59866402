import { useOptionsStore, useReactFlow } from "@xyflow/react";
import { parseFile, renameNodes } from "../api/graphs";
import type { Placing } from "../canvas/editing";
import { fitOptions } from "../canvas/useGestures";
import { join, type Port } from "../canvas/wiring";
import { messageOf } from "../controls/useAction";
import { contentsOf } from "../document/bodies";
import { boxesOf, firstFree } from "../document/boxes";
import { asClipping, clip, idsToChange, paste } from "../document/clipping";
import { asDocument, nodesOf, type GraphDocument, type Point } from "../document/document";
import { tidy } from "../document/layout";
import { addNotes, noteId, noteSize, notesOf } from "../document/notes";
import { nudge, removeAll } from "../document/selections";
import { unfinishedRefusal } from "../document/unfinished";
import { prettyJson, tryJson } from "../json";
import { selectedScope, withNode } from "./adding";
import { useDraftStore } from "./draft";
import { unsureRemark } from "./renaming";
import { useReveal } from "./useReveal";

export type Commands = ReturnType<typeof useCommands>;

/** What the editor's buttons and keys do. Each is one step to undo. */
export function useCommands() {
  const store = useDraftStore();
  const canvas = useOptionsStore((options) => options.domNode);
  const flow = useReactFlow();
  const reveal = useReveal();
  const fail = (error: unknown) => store.setState({ failure: messageOf(error) });

  function show(...ids: string[]) {
    store.getState().select(ids);
    reveal(ids);
  }

  function centre(): Point {
    const { left, top, width, height } = canvas?.getBoundingClientRect() ?? new DOMRect();
    return flow.screenToFlowPosition({ x: left + width / 2, y: top + height / 2 });
  }

  function selected() {
    const { document, selection, types } = store.getState();
    const clipped = clip(document, selection, types);
    const unfinished = unfinishedRefusal(clipped.clipping, types);
    if (unfinished) fail(`Not copied: ${unfinished}`);
    return unfinished || clipped.taken.length === 0 ? undefined : clipped;
  }

  async function insert(clipping: GraphDocument, owner: string, at?: Point) {
    const { compute, types } = store.getState();
    await compute(async (document) => {
      const ids = idsToChange(document, clipping, types);
      const renamed =
        Object.keys(ids).length > 0 ? await renameNodes(clipping, ids) : { document: clipping, unsure: [] };
      if (renamed.unsure.length > 0) store.setState({ remark: { text: unsureRemark(renamed.unsure) } });
      return paste(document, asDocument(renamed.document), owner, types, at);
    });
    reveal(store.getState().selection);
  }

  async function pasteText(text: string) {
    const clipping = asClipping(tryJson(text).value ?? (await parseFile(text)));
    if (!clipping || Object.keys(nodesOf(clipping)).length + notesOf(clipping).size === 0) {
      throw new Error("The clipboard holds no nodes. Copy some on a canvas, or the YAML of a graph or of its nodes.");
    }
    const frame = contentsOf(store.getState()).nodes.get(selectedScope(store.getState()));
    // A frame that was just copied is still selected, and its copy belongs beside it.
    const owner = frame && Object.hasOwn(nodesOf(clipping), frame.id) ? frame.owner : frame?.path;
    await insert(clipping, owner ?? "", centre());
  }

  function remove(ids = store.getState().selection) {
    store.getState().edit((document) => removeAll(document, ids), null);
    store.getState().select([]);
  }

  return {
    show,
    remove,
    add(name: string, placing: Placing) {
      const draft = store.getState();
      const type = draft.types.find((one) => one.name === name);
      if (!type) return;
      const { document, path } = withNode(draft, type, placing);
      draft.edit(() => document, null);
      show(path);
    },
    wire(one: Port, other: Port) {
      const { edit, types } = store.getState();
      edit((document) => join(document, one, other, types), null);
      show(one.node);
    },
    addNote: () => {
      const { document, types, edit } = store.getState();
      const { x, y } = centre();
      const wanted = { x: Math.round(x - noteSize.width / 2), y: Math.round(y - noteSize.height / 2), ...noteSize };
      const spot = firstFree([...boxesOf(document, types), ...notesOf(document).values()], wanted, { x: 0, y: -40 });
      edit(() => addNotes(document, [{ text: "", color: "yellow", ...wanted, ...spot }]), null);
      show(noteId(notesOf(document).size));
    },
    tidy: () => {
      const { edit, types } = store.getState();
      edit((document) => tidy(document, types), null);
      void flow.fitView(fitOptions);
    },
    nudge(by: Point) {
      const { edit, selection, types } = store.getState();
      edit((document) => nudge(document, selection, by, types), nudge);
    },
    selectAll: () => {
      const draft = store.getState();
      draft.select([...contentsOf(draft).nodes.keys(), ...notesOf(draft.document).keys()]);
    },
    /** The selection as text, if it holds a node or a note. */
    copy(cut: boolean): string | undefined {
      const clipped = selected();
      if (clipped && cut) remove(clipped.taken);
      return clipped && prettyJson(clipped.clipping);
    },
    paste: (text: string) => void pasteText(text).catch(fail),
    duplicate: () => {
      const clipped = selected();
      const owners = new Set(clipped?.taken.map((path) => contentsOf(store.getState()).nodes.get(path)?.owner));
      const [owner = "", other] = owners;
      if (clipped) insert(clipped.clipping, other === undefined ? owner : "").catch(fail);
    },
  };
}
