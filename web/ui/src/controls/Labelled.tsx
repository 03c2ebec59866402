import { useId, type ComponentProps, type ReactNode } from "react";
import type { Problem } from "../api/contract";
import { ProblemLines } from "./ProblemLines";

/** What ties a control to its label, its help and its problems. */
export interface ControlProps {
  id: string;
  "aria-describedby": string;
  "aria-invalid": boolean;
}

interface Props {
  label: string;
  help?: ReactNode;
  required?: boolean;
  problems?: readonly Problem[];
  /** The control stands before its label, as a checkbox does. */
  inline?: boolean;
  children: (control: ControlProps) => ReactNode;
}

export function Labelled({ label, help, required, problems = [], inline, children }: Props) {
  const id = useId();
  const invalid = problems.some((problem) => !problem.warning);
  return (
    <div className={inline ? "field inline" : "field"}>
      <div className="field-name">
        <label id={`${id}-label`} htmlFor={id}>
          {label}
        </label>
        {required && <span className="faint">required</span>}
      </div>
      {children({ id, "aria-describedby": `${id}-notes`, "aria-invalid": invalid })}
      <div id={`${id}-notes`} className="field-notes">
        <ProblemLines problems={problems} />
        {help && <p className="help">{help}</p>}
      </div>
    </div>
  );
}

type TextProps = { label: string; help?: ReactNode; set: (text: string) => void } & ComponentProps<"input">;

export function LabelledInput({ label, help, set, ...input }: TextProps) {
  return (
    <Labelled label={label} help={help}>
      {(control) => <input {...control} spellCheck={false} {...input} onChange={(event) => set(event.target.value)} />}
    </Labelled>
  );
}
