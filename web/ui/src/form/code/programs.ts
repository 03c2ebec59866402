// The languages of programs. They are large, so this file is loaded only for a field that holds one.
import { indentLess, indentMore, insertNewlineAndIndent } from "@codemirror/commands";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { PostgreSQL } from "@codemirror/lang-sql";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, type Command } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** Tab indents, unless it follows Escape or only passes through on its way down the form. */
function indentWithoutTrap(): Extension {
  let editing = false;
  const whileEditing =
    (command: Command): Command =>
    (view) =>
      editing && command(view);
  return [
    EditorView.domEventObservers({
      keydown({ key }) {
        if (key !== "Tab" && key !== "Shift") editing = key !== "Escape";
      },
      mousedown: () => (editing = true),
      blur: () => (editing = false),
    }),
    keymap.of([
      { key: "Tab", run: whileEditing(indentMore), shift: whileEditing(indentLess) },
      { key: "Enter", run: insertNewlineAndIndent },
    ]),
  ];
}

export function program(syntax: "code" | "sql"): Extension {
  return [
    syntax === "code" ? [javascriptLanguage, lineNumbers()] : [PostgreSQL.language, EditorView.lineWrapping],
    syntaxHighlighting(classHighlighter),
    indentOnInput(),
    bracketMatching(),
    indentWithoutTrap(),
  ];
}
