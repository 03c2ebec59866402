import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { isUnset, type Setting } from "./setting";

interface Props {
  title: string;
  /** What is in it. The first value opens it, and so does each new problem; only the user closes it. */
  holds: readonly Setting[];
  /** Follows the title while it is closed. */
  note?: string;
  children: ReactNode;
}

export function Fold({ title, holds, note, children }: Props) {
  const filled = holds.some(({ value }) => !isUnset(value));
  const faults = holds.reduce((count, { problems }) => count + problems.length, 0);
  const [was, setWas] = useState({ filled, faults, open: filled || faults > 0 });
  if (was.filled !== filled || was.faults !== faults) {
    setWas({ filled, faults, open: was.open || (filled && !was.filled) || faults > was.faults });
  }
  return (
    <details className="fold" open={was.open} aria-label={title}>
      <summary
        onClick={(event) => {
          event.preventDefault();
          setWas({ ...was, open: !was.open });
        }}
      >
        <ChevronRight />
        <span>{title}</span>
        {!was.open && note && <small>{note}</small>}
      </summary>
      {was.open && <div className="stack">{children}</div>}
    </details>
  );
}
