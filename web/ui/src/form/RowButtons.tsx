// The buttons of a list of rows. The rows are the .row children of a .rows-of, which also holds its .adders.
import { Plus, X } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { flushSync } from "react-dom";

const listOf = ({ currentTarget }: MouseEvent) => currentTarget.closest(".rows-of");

/** The new row gets the focus, so that typing can go on. */
export function AddButton({ label, add, children }: { label?: string; add: () => void; children: ReactNode }) {
  function onClick(event: MouseEvent) {
    const [list, field] = [listOf(event), event.currentTarget.closest(".setting")];
    flushSync(add);
    const rows = (list ?? field?.querySelector(".rows-of"))?.querySelectorAll(":scope > .row") ?? [];
    const first = [...rows].at(-1)?.querySelector<HTMLElement>("input, select, textarea, .cm-content");
    first?.focus();
    if (first instanceof HTMLInputElement) first.select();
  }
  return (
    <button className="small" aria-label={label} onClick={onClick}>
      <Plus /> {children}
    </button>
  );
}

/** The focus stays in the form, where Delete cannot take the node. */
export function RemoveButton({ name, remove }: { name: string; remove: () => void }) {
  function onClick(event: MouseEvent) {
    const [list, field] = [listOf(event), event.currentTarget.closest(".setting")];
    flushSync(remove);
    (list?.isConnected
      ? list.querySelector<HTMLElement>(":scope > .adders button")
      : field?.querySelector("button")
    )?.focus();
  }
  return (
    <button className="icon" aria-label={`Remove ${name}`} onClick={onClick}>
      <X />
    </button>
  );
}
