import { useEffect, useRef, useState } from "react";
import { Labelled, type ControlProps } from "../controls/Labelled";
import { propertiesOf } from "../form/schema/edits";
import { asText, at, isList, isNumber, prettyJson, tryJson, withKey } from "../json";
import { controlFor, requires, Unparsed } from "./inputs";

interface Props {
  label: string;
  schema: unknown;
  required: boolean;
  value: unknown;
  /** undefined leaves the value out. */
  set: (value: unknown) => void;
}

/** The fields of an object's properties. Its files have pickers of their own. */
export function InputFields({ schema, required, value, set }: Omit<Props, "label">) {
  return Object.entries(propertiesOf(schema)).map(([key, inner]) => (
    <InputField
      key={key}
      label={asText(at(inner, "title")) || key}
      schema={inner}
      required={(required || value !== undefined) && requires(schema, key)}
      value={at(value, key)}
      set={(typed) => {
        const changed = withKey(value, key, typed);
        set(required || Object.keys(changed).length > 0 ? changed : undefined);
      }}
    />
  ));
}

export function InputField(props: Props) {
  const { label, schema, required, value, set } = props;
  // JSON that is being typed stays JSON, even once it would fit a plainer control.
  const [typedJson, setTypedJson] = useState(false);
  const control = typedJson ? "json" : controlFor(schema, value);
  if (control === "file") return null;
  if (control === "group") {
    return (
      <fieldset className="input-group stack">
        <legend>{label}</legend>
        <InputFields {...props} />
      </fieldset>
    );
  }
  const choices = at(schema, "enum");
  function setJson(typed: unknown) {
    setTypedJson(true);
    set(typed);
  }
  return (
    <Labelled
      label={label}
      required={required && control !== "tick"}
      help={asText(at(schema, "description"))}
      inline={control === "tick"}
    >
      {(tied) =>
        control === "choice" && isList(choices) ? (
          <select
            {...tied}
            required={required}
            value={value === undefined ? "" : choices.indexOf(value)}
            onChange={({ target }) => set(target.value ? choices[Number(target.value)] : undefined)}
          >
            <option value="">Not set</option>
            {choices.map((choice, i) => (
              <option key={i} value={i}>
                {asText(choice)}
              </option>
            ))}
          </select>
        ) : control === "tick" ? (
          <input {...tied} type="checkbox" checked={value === true} onChange={({ target }) => set(target.checked)} />
        ) : control === "text" ? (
          <textarea
            {...tied}
            rows={1}
            required={required && value !== ""}
            value={asText(value)}
            onChange={({ target }) => set(target.value || undefined)}
          />
        ) : (
          <ParsedText
            tied={tied}
            required={required}
            value={value}
            set={control === "number" ? set : setJson}
            number={control === "number"}
          />
        )
      }
    </Labelled>
  );
}

function parsed(text: string, number: boolean | undefined): unknown {
  if (!text.trim()) return undefined;
  const { value, error } = tryJson(text);
  if (number && !isNumber(value)) return new Unparsed(text, `${text} is not a number such as 42 or 0.5.`);
  return error === undefined ? value : new Unparsed(text, error);
}

type ParsedProps = Pick<Props, "required" | "value" | "set"> & { tied: ControlProps; number?: boolean };

/** A number with all its digits, or any JSON. The text stays as it was typed for as long as it means the value. */
export function ParsedText({ tied, required, value, set, number }: ParsedProps) {
  const [typed, setTyped] = useState<{ text: string; value: unknown }>();
  const field = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  const unparsed = value instanceof Unparsed ? value : undefined;
  useEffect(() => field.current?.setCustomValidity(unparsed?.error ?? ""), [unparsed]);
  const current = typed && typed.value === value ? typed.text : undefined;
  const shared = {
    ...tied,
    ref: field,
    required,
    spellCheck: false,
    "aria-invalid": unparsed !== undefined,
    value: current ?? unparsed?.text ?? (value === undefined ? "" : prettyJson(value)),
    onChange({ target: { value: text } }: { target: { value: string } }) {
      const next = { text, value: parsed(text, number) };
      setTyped(next);
      set(next.value);
    },
  };
  return (
    <>
      {number ? (
        <input {...shared} inputMode="decimal" autoComplete="off" />
      ) : (
        <textarea {...shared} className="code" placeholder="JSON" />
      )}
      {unparsed && <p className="problem bad">{unparsed.error}</p>}
    </>
  );
}
