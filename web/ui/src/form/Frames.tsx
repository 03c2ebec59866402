// What stands around every control: its label, its problems, its help and its default.
import type { ReactNode } from "react";
import type { Problem } from "../api/contract";
import { Help } from "../controls/Help";
import { Labelled, type ControlProps } from "../controls/Labelled";
import { ProblemLines } from "../controls/ProblemLines";
import { atField, defaultOf, isUnset, type Setting } from "./setting";

const isMissing = ({ code }: Problem) => code === "missing_setting";

export function Explanation({ form, withDefault }: Pick<Setting, "form"> & { withDefault: boolean }) {
  const fallback = withDefault && defaultOf(form);
  return (
    <>
      <Help text={form.description} />
      {fallback && ` Default: ${fallback}.`}
    </>
  );
}

interface OneProps {
  setting: Setting;
  /** Follows the help. */
  extra?: ReactNode;
  inline?: boolean;
  children: (control: ControlProps & { "aria-required"?: boolean }) => ReactNode;
}

/** One control. While it is empty it shows its own default, and after that the help does. */
export function One({ setting, extra, inline, children }: OneProps) {
  const { label, form, required, value } = setting;
  // The word beside its label says so already.
  const problems = atField(setting).filter((problem) => !isMissing(problem));
  const missing = problems.length < setting.problems.length;
  const help = (
    <>
      <Explanation form={form} withDefault={!isUnset(value) && form["x-unset"] !== "none"} /> {extra}
    </>
  );
  return (
    <Labelled label={label} help={help} required={required} problems={problems} inline={inline}>
      {(control) =>
        children({ ...control, "aria-required": required, "aria-invalid": control["aria-invalid"] || missing })
      }
    </Labelled>
  );
}

interface ManyProps {
  /** Its problems are those that none of its parts shows. */
  setting: Setting;
  /** Stands beside the label. */
  corner?: ReactNode;
  children: ReactNode;
}

/** Several controls under one label. */
export function Many({ setting, corner, children }: ManyProps) {
  const { label, form, value } = setting;
  return (
    <fieldset className="field many">
      <legend>{label}</legend>
      {corner && <div className="corner">{corner}</div>}
      {form.description && (
        <p className="help">
          <Explanation form={form} withDefault={isUnset(value) && form["x-unset"] !== "none"} />
        </p>
      )}
      <ProblemLines
        problems={atField(setting).map((problem) =>
          isMissing(problem) ? { ...problem, message: "Add at least one." } : problem,
        )}
      />
      {children}
    </fieldset>
  );
}
