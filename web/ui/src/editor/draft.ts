import { createContext, use } from "react";
import { createStore, useStore, type StoreApi } from "zustand";
import { Refusal } from "../api/client";
import type { Connection, NodeType, Report, StoredDraft } from "../api/contract";
import { checkDocument, getDraft, saveDraft } from "../api/graphs";
import type { Scene } from "../canvas/scene";
import type { Tested } from "../cases/tested";
import { typingField } from "../controls/typing";
import { contentsOf, type Types } from "../document/bodies";
import { asDocument, type GraphDocument } from "../document/document";
import { fitFrames } from "../document/frames";
import { layOut } from "../document/layout";
import { notesOf } from "../document/notes";
import { requireFinished, unfinishedProblems } from "../document/unfinished";
import { at, own, same, share, toJson } from "../json";
import { may } from "../team/role";
import { noHistory, record, travel, type History, type Moment } from "./history";
import { rename } from "./renaming";

/** One graph being edited. */
export interface Draft extends Scene {
  connections: readonly Connection[];
  /** What the server holds, as of the last load or save. */
  stored: StoredDraft;
  /** The document as it was then. */
  saved: GraphDocument;
  /** Saves that have got no answer. The server may hold one of them. */
  unanswered: readonly GraphDocument[];
  /** The document that the report is about. */
  checked: GraphDocument;
  /** Set when a save was refused as stale. It holds the server's draft, or null if the graph was deleted. */
  conflict?: { theirs: StoredDraft | null };
  /** The conflict's dialog is open. A save that nobody asked for does not open it, since that would take the keys. */
  settling?: boolean;
  /** Why the last autosave failed. */
  unsaved?: { reason: string; retrying: boolean; code?: string };
  /** The author has agreed to save without the comments of the stored YAML. */
  dropComments?: boolean;
  /** Something to tell the author that is no failure. */
  remark?: { text: string; offer?: { title: string; act: () => Promise<void> } };
  history: History;
  /** A failure to show that belongs to no form. */
  failure?: string;
  /** Counts selections. A rename is not one, so the panel keeps its fields and their focus. */
  selections: number;
  /** How its cases last went. */
  tested?: Tested;
  /** An edit of its fixture that is not saved, and the revision that it began from. */
  fixture?: { text: string; revision: string };

  /** Edits in a row by one gesture are one step to undo. Unset, the gesture is the field that is being typed in. */
  edit: (change: (document: GraphDocument) => GraphDocument, gesture?: unknown) => void;
  /**
   * An edit that the server works out, as one step to undo. It is worked out again if the document
   * changes meanwhile, and a save waits for it.
   */
  compute: (work: (document: GraphDocument) => Promise<Computed>) => Promise<void>;
  undo: () => void;
  redo: () => void;
  /** Rewrites all that refers to the node too. */
  rename: (path: string, id: string) => void;
  /** Resolves to true once the server holds this document, and to false on a conflict. */
  save: () => Promise<boolean>;
  /** Sends what is unsaved, if anything is, and opens no dialog. */
  flush: () => Promise<boolean>;
  /** Ends a conflict with the draft that `work` stores or chooses. It waits for saves under way, which would raise it again. */
  settle: (work: () => Promise<StoredDraft>) => Promise<void>;
  /** It takes the place of one of the same name. */
  addConnection: (connection: Connection) => void;
}

export interface Computed extends Moment {
  /** It takes the place of the report until the next check, and says that the same things are selected, by other names. */
  renamed?: Report;
}

export function isDirty({ saved, document, unanswered }: Draft): boolean {
  return unanswered.length > 0 || differ(saved, document);
}

/** The order of keys counts, since it is that of a form's fields. */
function differ(a: GraphDocument, b: GraphDocument): boolean {
  return a !== b && (!same(a, b) || toJson(a) !== toJson(b));
}

function opened(stored: StoredDraft, types: Types) {
  const document = layOut(asDocument(stored.document), types);
  return {
    stored,
    document,
    saved: document,
    unanswered: [],
    checked: document,
    report: reworded(stored.report, document, types),
    selection: [],
    history: noHistory,
  };
}

/** On the canvas a body is not a setting to fill in, but a frame. */
function reworded(report: Report, document: GraphDocument, types: Types): Report {
  const { nodes } = contentsOf({ document, types });
  const problems = report.problems.map((problem) => {
    const node = nodes.get(problem.node ?? "");
    const bare = problem.field === "body" && node?.frame && at(node.written, "settings", "body") === undefined;
    return bare ? { ...problem, message: "its frame holds no nodes yet" } : problem;
  });
  return { ...report, problems };
}

/** Text that does not parse is checked as unset, so the server's word on that field gives way. */
function withUnfinished(report: Report, document: GraphDocument, types: Types): Report {
  const local = unfinishedProblems(document, types);
  const rest = report.problems.filter((p) => !local.some(({ node, field }) => p.node === node && p.field === field));
  return { ...report, problems: [...local, ...rest] };
}

/** Until it is checked, a new node has the ports of its type. */
function withBlanks(report: Report, document: GraphDocument, types: readonly NodeType[]): Report {
  const blanks = [...contentsOf({ document, types }).nodes.values()].flatMap(({ path, type }) => {
    const outline = own(report.nodes, path) ? undefined : types.find(({ name }) => name === type)?.blank.outline;
    return outline ? [[path, outline] as const] : [];
  });
  return blanks.length > 0 ? { ...report, nodes: { ...report.nodes, ...Object.fromEntries(blanks) } } : report;
}

const checkDelayMs = 150;

export function createDraft(first: StoredDraft, types: readonly NodeType[], connections: readonly Connection[]) {
  let pause: ReturnType<typeof setTimeout> | undefined;
  // Saves go one at a time, each over the revision that the last one made.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = <T>(task: () => Promise<T>): Promise<T> => (queue = queue.then(task, task));

  return createStore<Draft>((set, get, store) => {
    async function check() {
      const { document } = get();
      try {
        const report = withUnfinished(reworded(await checkDocument(document), document, types), document, types);
        if (get().document === document) set({ report: share(get().report, report), checked: document });
      } catch {
        // The save that follows fails for the same reason and says so. Once it passes, it checks again.
      }
    }

    function show(document: GraphDocument, history: History, selection = get().selection) {
      const { nodes, edges } = contentsOf({ document, types });
      const others = new Set([...edges.map(({ id }) => id), ...notesOf(document).keys()]);
      const exists = (id: string) => nodes.has(id) || others.has(id);
      const report = withBlanks(get().report, document, types);
      set({ document, history, report, selection: share(get().selection, selection.filter(exists)) });
      clearTimeout(pause);
      pause = setTimeout(() => void check(), checkDelayMs);
    }

    async function compute(work: (document: GraphDocument) => Promise<Computed>): Promise<void> {
      const before = get().document;
      const { document, selection, renamed } = await work(before);
      if (get().document !== before) return compute(work);
      const history = record(get().history, { document: before, selection: get().selection }, null);
      set(renamed ? { report: renamed } : { selections: get().selections + 1 });
      show(renamed ? document : fitFrames(before, document, types), history, selection);
    }

    function step(way: "back" | "forth") {
      const { history, document, selection } = get();
      const to = travel(history, { document, selection }, way);
      if (!to) return;
      set({ remark: undefined });
      if (!same(to.selection, selection)) set({ selections: get().selections + 1 });
      show(to.document, to.history, to.selection);
    }

    function adopt(stored: StoredDraft) {
      set({ ...opened(stored, types), conflict: undefined, settling: false, unsaved: undefined });
    }

    // A run or a version is made from the server's draft, which must be the one that this tab shows.
    async function catchUp() {
      const latest = await getDraft(get().stored.name).catch(nullIfGone);
      if (!latest) {
        set({ conflict: { theirs: null } });
        return false;
      }
      if (latest.revision === get().stored.revision) return true;
      if (isDirty(get())) return flush();
      adopt(latest);
      throw new Error("This graph was changed elsewhere, and this tab now shows that draft. Look it over first.");
    }

    async function flush(): Promise<boolean> {
      const { document, stored } = get();
      requireFinished(get(), "Not saved:");
      try {
        if (isDirty(get())) {
          set({ unanswered: [...get().unanswered, document] });
          set({
            stored: await saveDraft(stored.name, document, stored.revision, !get().dropComments),
            saved: document,
            unanswered: [],
          });
        }
        if (!isDirty(get())) set({ saved: get().document });
        if (get().unsaved && get().checked !== get().document) void check();
        set({ unsaved: undefined, conflict: undefined });
        return true;
      } catch (error) {
        if (error instanceof Refusal && error.status < 500) set({ unanswered: get().unanswered.slice(0, -1) });
        if (!(error instanceof Refusal) || error.status !== 412) throw error;
        const theirs = await getDraft(stored.name).catch(nullIfGone);
        const ours = get().unanswered.find((sent) => same(sent, theirs?.document));
        set({ unanswered: [], ...(theirs && ours ? { stored: theirs, saved: ours } : { conflict: { theirs } }) });
        return ours !== undefined && flush();
      }
    }

    async function save(): Promise<boolean> {
      const saved = await (isDirty(get()) ? flush() : catchUp());
      set({ settling: !saved });
      return saved;
    }

    return {
      ...opened(first, types),
      types,
      connections,
      selections: 0,
      select(selection) {
        if (same(selection, get().selection)) return;
        set({ selection, selections: get().selections + 1, history: { ...get().history, gesture: undefined } });
      },
      edit(change, gesture = typingField()) {
        if (!may("builder")) return;
        const { document: before, selection, history } = get();
        const document = fitFrames(before, change(before), types);
        if (differ(before, document)) show(document, record(history, { document: before, selection }, gesture));
      },
      compute: (work) => inTurn(() => compute(work)),
      rename: (path, id) => void rename(store, path, id),
      undo: () => step("back"),
      redo: () => step("forth"),
      flush: () => inTurn(flush),
      save: () => inTurn(save),
      settle(work) {
        const { document } = get();
        return inTurn(async () => {
          const theirs = await work();
          // The author may have closed the dialog meanwhile, and gone on editing.
          if (get().document === document) adopt(theirs);
          else set({ conflict: { theirs } });
        });
      },
      addConnection: (connection) =>
        set({ connections: [...get().connections.filter(({ name }) => name !== connection.name), connection] }),
    };
  });
}

function nullIfGone(error: unknown): null {
  if (error instanceof Refusal && error.status === 404) return null;
  throw error;
}

export const DraftContext = createContext<StoreApi<Draft> | null>(null);

export function useDraftStore(): StoreApi<Draft> {
  const store = use(DraftContext);
  if (!store) throw new Error("useDraft needs a DraftContext");
  return store;
}

export function useDraft<T>(slice: (draft: Draft) => T): T {
  return useStore(useDraftStore(), slice);
}
