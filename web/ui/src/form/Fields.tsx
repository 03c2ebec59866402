import { useState } from "react";
import { Choice } from "../controls/Choice";
import { withKey } from "../json";
import { Field } from "./Field";
import { Fold } from "./Fold";
import type { Part } from "./parts";
import { isUnset, type Setting } from "./setting";

interface Props {
  parts: readonly Part[];
  /** The object that they are parts of. */
  of: Setting;
}

export function Fields({ parts, of }: Props) {
  return parts.map((part) => {
    const choice = part.form["x-one-of"];
    if (!choice) return <Field key={part.path} {...part} />;
    const rivals = parts.filter(({ form }) => form["x-one-of"] === choice);
    return part === rivals[0] && <OneOf key={part.path} label={choice} parts={rivals} of={of} />;
  });
}

export function FoldedFields({ title, parts, of }: Props & { title: string }) {
  return (
    parts.length > 0 && (
      <Fold title={title} holds={parts} note={parts.map(({ label }) => label).join(", ")}>
        <Fields parts={parts} of={of} />
      </Fold>
    )
  );
}

/** Settings of which only one may be set. Choosing one clears the others. */
function OneOf({ label, parts, of }: Props & { label: string }) {
  const written = parts.filter(({ value }) => !isUnset(value));
  const [chosen, setChosen] = useState(parts[0]?.name ?? "");
  if (written[0] && !written.some(({ name }) => name === chosen)) setChosen(written[0].name);
  function choose(name: string) {
    setChosen(name);
    const rivals = written.filter((part) => part.name !== name);
    if (rivals.length > 0) of.set(rivals.reduce((rest, part) => withKey(rest, part.name, undefined), of.value));
  }
  const shown = parts.filter((part) => part.name === chosen || written.includes(part) || part.problems.length > 0);
  return (
    <>
      <Choice label={label} options={parts.map((part) => [part.name, part.label])} value={chosen} set={choose} />
      {shown.map((part) => (
        <Field key={part.path} {...part} form={{ ...part.form, "x-unset": undefined }} />
      ))}
    </>
  );
}
