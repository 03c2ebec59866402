import { useState, type ChangeEvent, type ReactNode } from "react";
import type { Form } from "../api/contract";
import { Help } from "../controls/Help";
import { Labelled } from "../controls/Labelled";
import { same } from "../json";
import { codecOf, textCodec, type Codec } from "./codecs";
import type { Setting } from "./setting";

/**
 * Binds a text control to a value. What was typed stays exactly as typed for as long as it means
 * that value, so nothing is reformatted under the caret or in the middle of a composition.
 */
export function useTypedText(codec: Codec, value: unknown, set: (value: unknown) => void) {
  const [typed, setTyped] = useState<{ text: string; value: unknown }>();
  return {
    value: typed && same(typed.value, value) ? typed.text : codec.show(value),
    onChange({ target: { value: text } }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
      const read = codec.read(text);
      setTyped({ text, value: read });
      set(read);
    },
  };
}

const hints: Partial<Record<NonNullable<Form["x-kind"]>, string>> = {
  schema: '{"type": "object", …}',
  value: "Text, JSON or {{ … }}",
  url: "https://…",
  model: "connection/model",
};

interface Props extends Setting {
  /** The id of a datalist. */
  list?: string;
  /** Follows the help line. */
  extra?: ReactNode;
}

export function TextField({ label, form, required, value, set, problems, list, extra }: Props) {
  const kind = form["x-kind"];
  const codec = codecOf(form);
  const text = {
    ...useTypedText(codec, value, set),
    placeholder: form.default === undefined ? kind && hints[kind] : codec.show(form.default),
  };
  const numeric = form.type === "integer" || form.type === "number";
  const oneLine = numeric || kind === "url" || kind === "duration" || list !== undefined;
  const prose = codec === textCodec && kind !== "expression" && kind !== "pattern";
  const help = (form.description ?? extra) && (
    <>
      <Help text={form.description} /> {extra}
    </>
  );
  return (
    <Labelled label={label} help={help} required={required} problems={problems}>
      {(control) =>
        oneLine ? (
          <input
            {...control}
            {...text}
            list={list}
            inputMode={numeric ? "decimal" : undefined}
            spellCheck={false}
            autoComplete="off"
          />
        ) : (
          <textarea {...control} {...text} className={prose ? undefined : "code"} spellCheck={kind === "text"} />
        )
      }
    </Labelled>
  );
}
