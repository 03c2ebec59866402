import type { ReactNode } from "react";

/** A titled part of a side panel. */
export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="section stack" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}
