// CodeMirror, as one field of a form. It keeps no history, since undo is the whole document's.
import { autocompletion } from "@codemirror/autocomplete";
import { insertNewline, insertNewlineKeepIndent, standardKeymap } from "@codemirror/commands";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { dropCursor, EditorView, keymap, placeholder } from "@codemirror/view";
import { isList, parseJson, type JsonObject } from "../../json";
import { completeExpressions } from "./completion";
import { highlightTemplates } from "./highlight";
import { draggedPath, type Path } from "./paths";
import { insertion, type Syntax } from "./templates";

/** What an editor asks of its form. */
export interface Surroundings {
  changed: (text: string) => void;
  focused: () => void;
  /** The user asks for the tree of data. */
  browse: () => void;
  names: () => JsonObject;
  /** The expression that reads a path here, if any can. */
  spell: (path: Path) => string | undefined;
}

export interface Looks {
  attributes: Record<string, string>;
  placeholder: string;
  editable: boolean;
}

export type Editor = ReturnType<typeof createEditor>;

const fromOutside = Annotation.define<true>();

// Ctrl+K is the editor's, and Enter depends on the field.
const keys = standardKeymap.filter(({ key, mac }) => key !== "Enter" && mac !== "Ctrl-k");

function lineBreaks(syntax: Syntax): Extension {
  if (syntax !== "url") {
    const run = syntax === "value" || syntax === "json" ? insertNewlineKeepIndent : insertNewline;
    return keymap.of([{ key: "Enter", run, shift: run }]);
  }
  return [
    keymap.of([{ key: "Enter", run: () => true, shift: () => true }]),
    EditorView.clipboardInputFilter.of((text) => text.replace(/[\r\n]/g, "")),
  ];
}

/** The least change from one text to another, so that the caret stays where it was. */
function difference(before: string, after: string) {
  const most = Math.min(before.length, after.length);
  let [from, end] = [0, 0];
  while (from < most && before[from] === after[from]) from++;
  while (end < most - from && before.at(-1 - end) === after.at(-1 - end)) end++;
  return { from, to: before.length - end, insert: after.slice(from, after.length - end) };
}

export function createEditor(parent: HTMLElement, syntax: Syntax, language: Extension | undefined, form: Surroundings) {
  const looks = new Compartment();
  const extensions = [
    looks.of([]),
    autocompletion({ override: [completeExpressions(syntax, form.names)], icons: false, interactionDelay: 0 }),
    language ?? [EditorView.lineWrapping, lineBreaks(syntax)],
    keymap.of([...(syntax === "json" ? [] : [{ key: "Mod-i", run: () => (form.browse(), true) }]), ...keys]),
    highlightTemplates(syntax),
    dropCursor(),
    EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (docChanged && !transactions.some((t) => t.annotation(fromOutside))) form.changed(state.doc.toString());
    }),
    EditorView.domEventHandlers({
      focus: () => form.focused(),
      dragover: ({ dataTransfer }) => syntax !== "json" && dataTransfer?.types.includes(draggedPath),
      drop({ dataTransfer, clientX: x, clientY: y }) {
        const path = parseJson(dataTransfer?.getData(draggedPath) || "null");
        if (!isList(path)) return false;
        const at = view.posAtCoords({ x, y }, false);
        insert(path as Path, { from: at, to: at });
        return true;
      },
    }),
  ];
  const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content ?? "";
  const view = new EditorView({ parent, extensions: [extensions, EditorView.cspNonce.of(nonce)] });

  function insert(path: Path, { from, to }: { from: number; to: number } = view.state.selection.main) {
    const expression = view.state.readOnly ? undefined : form.spell(path);
    if (expression === undefined) return;
    const { doc } = view.state;
    const text = insertion(syntax, doc.sliceString(0, from) + doc.sliceString(to), from, expression);
    view.dispatch({ changes: { from, to, insert: text }, selection: { anchor: from + text.length } });
    view.focus();
  }

  return {
    insert,
    focus: () => view.focus(),
    destroy: () => view.destroy(),
    text: () => view.state.doc.toString(),
    show(text: string) {
      const [before, after] = [view.state.doc.toString(), view.state.toText(text).toString()];
      if (before === after) return;
      const changes = view.state.changes(difference(before, after));
      view.dispatch({ changes, selection: view.state.selection.map(changes, 1), annotations: fromOutside.of(true) });
    },
    dress({ attributes, editable, placeholder: hint }: Looks) {
      const effects = looks.reconfigure([
        EditorView.contentAttributes.of({ ...attributes, tabindex: "0" }),
        EditorView.editable.of(editable),
        EditorState.readOnly.of(!editable),
        hint ? placeholder(hint) : [],
      ]);
      view.dispatch({ effects });
    },
  };
}
