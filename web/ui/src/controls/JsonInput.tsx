import { tryJson } from "../json";
import { Labelled } from "./Labelled";

interface Props {
  label: string;
  help?: string;
  text: string;
  set: (text: string) => void;
}

/** A JSON editor for a form whose action reads it with typedJson. */
export function JsonInput({ label, help, text, set }: Props) {
  return (
    <Labelled label={label} help={help}>
      {(control) => (
        <textarea
          {...control}
          className="code tall"
          spellCheck={false}
          value={text}
          onChange={(e) => set(e.target.value)}
        />
      )}
    </Labelled>
  );
}

/** Throws what an ActionForm should show. */
export function typedJson(text: string): unknown {
  const { value, error } = tryJson(text);
  if (error !== undefined) throw new Error(error);
  return value;
}
