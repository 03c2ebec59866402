import { useState, type ComponentProps } from "react";
import { isComposing } from "./composition";

interface Props extends ComponentProps<"input"> {
  value: string;
  /** Why the name cannot be taken, if it cannot. */
  refusal: (name: string) => string | undefined;
  rename: (name: string) => void;
}

/** A name that things are filed under. It changes on Enter or on leaving, since half a name may clash. */
export function NameInput({ value, refusal, rename, ...input }: Props) {
  const [typed, setTyped] = useState<string>();
  const name = typed?.trim() ?? value;
  const refused = name === value ? undefined : refusal(name);
  function commit() {
    if (refused) return;
    setTyped(undefined);
    if (name !== value) rename(name);
  }
  return (
    <div>
      <input
        {...input}
        className="code"
        spellCheck={false}
        aria-invalid={Boolean(refused)}
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={commit}
        onKeyDown={(event) => {
          if (event.key === "Enter" && !isComposing(event)) commit();
        }}
      />
      {refused && <p className="problem bad">{refused}</p>}
    </div>
  );
}
