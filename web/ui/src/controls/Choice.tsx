import { Labelled } from "./Labelled";

export type Option = readonly [value: string, text: string];

interface Props {
  label: string;
  options: readonly Option[];
  value: string;
  set: (value: string) => void;
}

export function Choice({ label, options, value, set }: Props) {
  return (
    <Labelled label={label}>
      {(control) => (
        <select {...control} value={value} onChange={({ target }) => set(target.value)}>
          {options.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}
