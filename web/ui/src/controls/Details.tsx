import { ChevronRight } from "lucide-react";
import type { ComponentProps } from "react";

/** What is seldom needed, folded under its title. */
export function Details({ title, children, ...details }: ComponentProps<"details"> & { title: string }) {
  return (
    <details {...details} className="fold">
      <summary>
        <ChevronRight />
        <span>{title}</span>
      </summary>
      <div className="stack">{children}</div>
    </details>
  );
}
