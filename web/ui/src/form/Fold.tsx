import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";

interface Props {
  title: string;
  /** It holds a value or a problem. That opens it; only the user closes it. */
  notable: boolean;
  children: ReactNode;
}

export function Fold({ title, notable, children }: Props) {
  const [opened, setOpened] = useState(notable);
  if (notable && !opened) setOpened(true);
  return (
    <details className="fold" open={opened} aria-label={title}>
      <summary>
        <ChevronRight />
        {title}
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}
