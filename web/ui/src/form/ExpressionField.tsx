import type { ReactNode } from "react";
import { CodeBox } from "./code/CodeBox";
import { codecOf } from "./codecs";
import { Preview } from "./data/Preview";
import { One } from "./Frames";
import { defaultOf, type Setting } from "./setting";

interface Props extends Setting {
  syntax: "text" | "url" | "value" | "expression" | "sql" | "code";
  /** Stands beside the label. */
  corner?: ReactNode;
}

const hints: Partial<Record<Props["syntax"], string>> = { url: "https://…", value: "Text, JSON or {{ … }}" };

/** A template, an expression or a program. */
export function ExpressionField({ syntax, corner, ...setting }: Props) {
  const { label, form, value, set, sees, beside } = setting;
  const placeholder = defaultOf(form) ?? hints[syntax];
  return (
    <One setting={setting}>
      {(control) => (
        <>
          <CodeBox {...control} {...{ label, syntax, value, set, sees, beside, placeholder }} codec={codecOf(form)} />
          {(syntax === "code" || syntax === "sql") && (
            <span className="corner while-focused">Esc, then Tab, to leave</span>
          )}
          {corner && <div className="corner">{corner}</div>}
          {syntax !== "code" && <Preview {...setting} kind={syntax} />}
        </>
      )}
    </One>
  );
}
