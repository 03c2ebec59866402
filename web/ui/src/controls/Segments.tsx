import { useId, type ComponentProps } from "react";

interface Props<T> extends ComponentProps<"div"> {
  options: readonly (readonly [value: T, title: string, tone?: string])[];
  value: unknown;
  set: (value: T) => void;
}

/** A few choices side by side. */
export function Segments<T>({ options, value, set, ...group }: Props<T>) {
  const name = useId();
  return (
    <div {...group} className="segments" role="radiogroup">
      {options.map(([option, title, tone]) => (
        <label key={title} className={tone}>
          <input type="radio" name={name} checked={option === value} onChange={() => set(option)} />
          {title}
        </label>
      ))}
    </div>
  );
}
