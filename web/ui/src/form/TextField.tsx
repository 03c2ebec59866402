import type { ReactNode } from "react";
import { codecOf } from "./codecs";
import { One } from "./Frames";
import { defaultOf, type Setting } from "./setting";
import { useTypedText } from "./useTypedText";

interface Props extends Setting {
  /** The id of a datalist. */
  list?: string;
  /** Follows the help line. */
  extra?: ReactNode;
}

/** A literal: a name, a number, a duration or plain text. */
export function TextField({ list, extra, ...setting }: Props) {
  const { form, value, set } = setting;
  const kind = form["x-kind"];
  const text = {
    ...useTypedText(codecOf(form), value, set),
    placeholder: defaultOf(form) ?? (kind === "model" ? "connection/model" : undefined),
    spellCheck: false,
  };
  const numeric = form.type === "integer" || form.type === "number";
  const oneLine = numeric || kind === "duration" || list !== undefined;
  const prose = form.type === "string" && kind !== "pattern";
  return (
    <One setting={setting} extra={extra}>
      {(control) =>
        oneLine ? (
          <input {...control} {...text} list={list} inputMode={numeric ? "decimal" : undefined} autoComplete="off" />
        ) : (
          <textarea {...control} {...text} className={prose ? undefined : "code"} />
        )
      }
    </One>
  );
}
