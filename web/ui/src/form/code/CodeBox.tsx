import type { Extension } from "@codemirror/state";
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { create } from "zustand";
import { same } from "../../json";
import { useMay } from "../../team/role";
import type { Codec } from "../codecs";
import { useLookout } from "../data/lookout";
import { useTypedText } from "../useTypedText";
import type { createEditor, Editor } from "./editor";
import { readerOf } from "./reader";
import type { Syntax } from "./templates";

interface Loaded {
  create?: typeof createEditor;
  program?: (syntax: "code" | "sql") => Extension;
  failed?: boolean;
}

const useLibrary = create<Loaded>(() => ({}));

function loadEditor(withPrograms: boolean) {
  const fail = () => useLibrary.setState({ failed: true });
  import("./editor").then(({ createEditor }) => useLibrary.setState({ create: createEditor }), fail);
  if (withPrograms) import("./programs").then(({ program }) => useLibrary.setState({ program }), fail);
}

interface Props {
  label: string;
  syntax: Syntax;
  codec: Codec;
  value: unknown;
  set: (value: unknown) => void;
  sees?: readonly string[];
  /** The object that holds the setting. */
  beside?: unknown;
  placeholder?: string;
  /** Set if a label element names it. */
  id?: string;
  "aria-describedby"?: string;
  "aria-invalid"?: boolean;
  "aria-required"?: boolean;
}

/** A field for text with expressions in it, or for a program. If the editor cannot be loaded, a plain field serves. */
export function CodeBox(props: Props) {
  const { syntax, codec, value } = props;
  const { create, program, failed } = useLibrary();
  const isProgram = syntax === "code" || syntax === "sql";
  useEffect(() => loadEditor(isProgram), [isProgram]);
  if (create && (program || !isProgram)) return <Box {...props} />;
  return failed ? <PlainBox {...props} /> : <div className={`code-box waiting as-${syntax}`}>{codec.show(value)}</div>;
}

function PlainBox({ id, label, codec, value, set }: Props) {
  return <textarea id={id} aria-label={label} className="code" {...useTypedText(codec, value, set)} />;
}

function Box({ id, label, syntax, codec, value, set, sees = [], beside, placeholder = "", ...aria }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<Editor>(undefined);
  const lookout = useLookout();
  const editable = useMay("builder");
  const latest = useEffectEvent(() => ({ label, sees, codec, set, ...readerOf(lookout, syntax, sees, beside) }));

  useLayoutEffect(() => {
    const { create, program } = useLibrary.getState();
    if (!host.current || !create) return;
    const made = create(host.current, syntax, syntax === "code" || syntax === "sql" ? program?.(syntax) : undefined, {
      changed: (text) => latest().set(latest().codec.read(text)),
      focused() {
        const { label, sees } = latest();
        lookout.setState({ target: syntax === "json" ? undefined : { label, sees, editor: made }, refusal: undefined });
      },
      browse: () => lookout.getState().browse?.(),
      names: () => latest().names(),
      spell: (path) => latest().spell(path),
    });
    const name = document.getElementById(`${id ?? ""}-label`);
    name?.addEventListener("click", made.focus);
    editor.current = made;
    return () => {
      name?.removeEventListener("click", made.focus);
      if (lookout.getState().target?.editor === made) lookout.setState({ target: undefined });
      made.destroy();
    };
  }, [id, syntax, lookout]);

  // What was typed stays as typed for as long as it means the value, so nothing moves under the caret or a composition.
  useLayoutEffect(() => {
    if (editor.current && !same(codec.read(editor.current.text()), value)) editor.current.show(codec.show(value));
  }, [id, syntax, codec, value]);

  const { "aria-describedby": notes, "aria-invalid": invalid = false, "aria-required": required = false } = aria;
  useLayoutEffect(() => {
    const attributes = {
      ...(id ? { id, "aria-labelledby": `${id}-label` } : { "aria-label": label }),
      ...(notes && { "aria-describedby": notes }),
      "aria-invalid": String(invalid),
      "aria-required": String(required),
    };
    editor.current?.dress({ attributes, placeholder, editable });
  }, [id, syntax, label, notes, invalid, required, placeholder, editable]);

  return <div ref={host} className={`code-box as-${syntax}`} />;
}
