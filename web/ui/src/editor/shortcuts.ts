import { useOptionsStore, useReactFlow } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import type { Picking } from "../canvas/editing";
import { asToolHandle, toolsHandle } from "../canvas/handles";
import { fitOptions } from "../canvas/useGestures";
import { chordOf } from "../controls/keys";
import { typingField } from "../controls/typing";
import { contentsOf } from "../document/bodies";
import { own } from "../json";
import { selectedScope } from "./adding";
import { handlesAt } from "./choices";
import { useDraftStore, type Draft } from "./draft";
import type { Commands } from "./useCommands";
import { elementOf } from "./useReveal";

const arrows = { arrowleft: [-1, 0], arrowright: [1, 0], arrowup: [0, -1], arrowdown: [0, 1] } as const;
const inspector = '[aria-label="Inspector"]';

/** What Add node is for: the edge that is selected, or else the frame. */
export function pickingFor(draft: Draft): Picking {
  const [only, other] = draft.selection;
  const edge = contentsOf(draft).edges.find(({ id, tool }) => id === only && !tool && other === undefined);
  return edge ? { edge: edge.id } : { owner: selectedScope(draft) };
}

/** The editor's keys and its clipboard. ShortcutsDialog lists them. */
export function useShortcuts(commands: Commands, pick: (picking: Picking) => void, help: () => void) {
  const store = useDraftStore();
  const canvas = useOptionsStore((options) => options.domNode);
  const flow = useReactFlow();
  const lastKey = useRef("");

  function keysOfNode(path: string): Record<string, () => void> {
    const handles = handlesAt(store.getState(), path).map(([handle]) => handle);
    const { right = 0, top = 0 } = elementOf(canvas, path)?.getBoundingClientRect() ?? {};
    const open = (handle: string | undefined, nodesFirst: boolean) => {
      if (handle) pick({ port: { node: path, handle }, near: { x: right, y: top }, nodesFirst });
    };
    const tools = [toolsHandle, asToolHandle].find((handle) => handles.includes(handle));
    return {
      n: () => open(handles[0], false),
      w: () => open(handles[0], true),
      t: () => open(tools, tools === asToolHandle),
      f2: () => document.querySelector<HTMLInputElement>(`${inspector} input.code`)?.select(),
    };
  }

  function commandFor(event: KeyboardEvent, target: Element): (() => void) | undefined {
    const draft = store.getState();
    const chord = chordOf(event);
    const [first = "", second] = draft.selection;
    const only = second === undefined ? elementOf(canvas, first) : undefined;
    if (chord === "mod+k") return () => pick(pickingFor(draft));
    if (chord === "escape" && only && target !== only && target.closest(`${inspector}, .sticky`)) {
      // In a field of several lines, or in a tree, the first Esc is its own.
      const spared =
        target.matches(`${inspector} :is(textarea, [contenteditable], [role=treeitem])`) &&
        lastKey.current !== "Escape";
      return spared ? undefined : () => only.focus();
    }
    // A plain field undoes its own typing. The inspector's editors keep no history.
    if (typingField() && !target.matches(`${inspector} [contenteditable]`)) return undefined;
    if (chord === "mod+z") return event.shiftKey ? draft.redo : draft.undo;
    if (chord === "mod+y") return draft.redo;
    if (target.closest(".nokey")) return undefined;

    const arrow = own(arrows, chord);
    const by = event.shiftKey ? 50 : 10;
    if (arrow && first) return () => commands.nudge({ x: arrow[0] * by, y: arrow[1] * by });
    if (chord === "enter" && only === target && !event.shiftKey) {
      const fields = `${inspector} :is(input, textarea, select, [contenteditable=true])`;
      return () => (only.querySelector("textarea") ?? document.querySelector<HTMLElement>(fields))?.focus();
    }
    return own(
      {
        ...(only && contentsOf(draft).nodes.has(first) && keysOfNode(first)),
        "mod+a": commands.selectAll,
        "mod+d": commands.duplicate,
        delete: () => commands.remove(),
        backspace: () => commands.remove(),
        escape: () => draft.select([]),
        s: commands.addNote,
        l: commands.tidy,
        f: () => void flow.fitView(fitOptions),
        "+": () => void flow.zoomIn(),
        "=": () => void flow.zoomIn(),
        "-": () => void flow.zoomOut(),
        "?": help,
      },
      chord,
    );
  }

  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const { target } = event;
    if (!(target instanceof Element) || event.isComposing || event.altKey || target.closest("dialog, [popover]"))
      return;
    const command = commandFor(event, target);
    lastKey.current = event.key;
    if (!command) return;
    // React Flow has its own use for some of these.
    event.stopPropagation();
    event.preventDefault();
    command();
  });

  const onClipboard = useEffectEvent((event: ClipboardEvent) => {
    if (typingField() || document.activeElement?.closest("dialog, [popover]")) return;
    if (event.type === "paste") {
      const text = event.clipboardData?.getData("text/plain");
      if (text) commands.paste(text);
      return;
    }
    const marked = getSelection();
    if (marked?.isCollapsed === false && !canvas?.contains(document.activeElement)) return;
    const text = commands.copy(event.type === "cut");
    if (text === undefined) return;
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  });

  useEffect(() => {
    const listening = new AbortController();
    addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
    for (const type of ["copy", "cut", "paste"] as const) document.addEventListener(type, onClipboard, listening);
    return () => listening.abort();
  }, []);
}
