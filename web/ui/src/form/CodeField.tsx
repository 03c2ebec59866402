import { useRef, type KeyboardEvent } from "react";
import { isComposing } from "../controls/composition";
import { Help } from "../controls/Help";
import { Labelled } from "../controls/Labelled";
import { textCodec } from "./codecs";
import { indentation } from "./indentation";
import type { Setting } from "./setting";
import { useTypedText } from "./TextField";

/** A program or a query. Tab indents, unless it follows Escape or only passes through on its way down the form. */
export function CodeField({ label, form, required, value, set, problems }: Setting) {
  const text = useTypedText(textCodec, value, set);
  const editing = useRef(false);

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    const { key, shiftKey, currentTarget: area } = event;
    if (isComposing(event) || event.ctrlKey || event.metaKey || event.altKey || key === "Shift") return;
    if (key !== "Tab") editing.current = key !== "Escape";
    if (!editing.current || (key !== "Tab" && key !== "Enter")) return;
    event.preventDefault();
    const edit = indentation(
      key === "Enter" ? "break" : shiftKey ? "out" : "in",
      area.value,
      area.selectionStart,
      area.selectionEnd,
    );
    if (edit.text === area.value.slice(edit.from, edit.to)) return;
    area.setSelectionRange(edit.from, edit.to);
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- No other way keeps the browser's undo.
    document.execCommand("insertText", false, edit.text);
    area.setSelectionRange(...edit.selection);
  }

  const help = (
    <>
      <Help text={form.description} /> <span className="while-focused">Esc, then Tab, to leave</span>
    </>
  );
  return (
    <Labelled label={label} help={help} required={required} problems={problems}>
      {(control) => (
        <textarea
          {...control}
          {...text}
          className="code tall program"
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          autoCorrect="off"
          onKeyDown={onKeyDown}
          onPointerDown={() => (editing.current = true)}
          onBlur={() => (editing.current = false)}
        />
      )}
    </Labelled>
  );
}
