import { Panel } from "@xyflow/react";
import { Keyboard, LayoutGrid, Plus, Redo2, StickyNote, Undo2, X, type LucideIcon } from "lucide-react";
import { useLayoutEffect, useMemo, useRef, useState, type ReactNode } from "react";
import { Canvas } from "../canvas/Canvas";
import { EditingContext, type Editing, type Picking } from "../canvas/editing";
import { mod } from "../controls/keys";
import { Notice } from "../controls/Notice";
import { useAction } from "../controls/useAction";
import { nodesOf } from "../document/document";
import { notesOf } from "../document/notes";
import { useMay } from "../team/role";
import { useDraft, useDraftStore, type Draft } from "./draft";
import { EmptyCanvas } from "./EmptyCanvas";
import { Palette } from "./Palette";
import { pickingFor, useShortcuts } from "./shortcuts";
import { ShortcutsDialog } from "./ShortcutsDialog";
import { useCommands } from "./useCommands";

/** The draft's canvas with its tools and keys, or for one who may not build, only the canvas. */
export function EditableCanvas({ children }: { children?: ReactNode }) {
  return useMay("builder") ? <WithTools>{children}</WithTools> : <Canvas>{children}</Canvas>;
}

function WithTools({ children }: { children?: ReactNode }) {
  const store = useDraftStore();
  const commands = useCommands();
  const [picking, pick] = useState<Picking>();
  const [helping, setHelping] = useState(false);
  const empty = useDraft(({ document }) => Object.keys(nodesOf(document)).length + notesOf(document).size === 0);
  const canUndo = useDraft(({ history }) => history.past.length > 0);
  const canRedo = useDraft(({ history }) => history.future.length > 0);
  const remark = useDraft((draft) => draft.remark);
  useShortcuts(commands, pick, () => setHelping(true));

  const latest = useRef(commands);
  useLayoutEffect(() => {
    latest.current = commands;
  });
  const editing = useMemo(
    (): Editing => ({ edit: store.getState().edit, add: (...what) => latest.current.add(...what), pick }),
    [store],
  );
  const open = () => pick(pickingFor(store.getState()));
  const { undo, redo } = store.getState();
  return (
    <EditingContext value={editing}>
      <Canvas>
        <Panel position="top-left" className="tools" role="group" aria-label="Editing">
          <button className="add" aria-label="Add node" title={`${mod}+K`} onClick={open}>
            <Plus /> Add node
          </button>
          <hr />
          <Tool icon={Undo2} label="Undo" keys={`${mod}+Z`} act={undo} idle={!canUndo} />
          <Tool icon={Redo2} label="Redo" keys={`${mod}+Shift+Z`} act={redo} idle={!canRedo} />
          <hr />
          <Tool icon={StickyNote} label="Add a sticky note" keys="S" act={commands.addNote} />
          <Tool icon={LayoutGrid} label="Tidy up" keys="L" act={commands.tidy} idle={empty} />
          <Tool icon={Keyboard} label="Keyboard shortcuts" keys="?" act={() => setHelping(true)} />
        </Panel>
        {empty && <EmptyCanvas open={open} />}
        {children}
      </Canvas>
      {picking && <Palette picking={picking} commands={commands} close={() => pick(undefined)} />}
      {helping && <ShortcutsDialog close={() => setHelping(false)} />}
      {remark && <Remark key={remark.text} {...remark} />}
    </EditingContext>
  );
}

interface ToolProps {
  icon: LucideIcon;
  label: string;
  keys: string;
  act: () => void;
  /** It has nothing to do. It keeps the focus all the same. */
  idle?: boolean;
}

function Tool({ icon: Icon, label, keys, act, idle }: ToolProps) {
  return (
    <button className="icon" aria-label={label} title={`${label} (${keys})`} aria-disabled={idle} onClick={() => act()}>
      <Icon />
    </button>
  );
}

function Remark({ text, offer }: NonNullable<Draft["remark"]>) {
  const store = useDraftStore();
  const { busy, error, start } = useAction();
  return (
    <div className="toast" role="status">
      <Notice tone={error ? "bad" : "info"}>
        {error ?? text}{" "}
        {offer && !error && (
          <button className="link" disabled={busy} onClick={() => start(offer.act)}>
            {offer.title}
          </button>
        )}
      </Notice>
      <button className="icon" aria-label="Dismiss" onClick={() => store.setState({ remark: undefined })}>
        <X />
      </button>
    </div>
  );
}
