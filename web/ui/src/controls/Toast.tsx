import { X } from "lucide-react";
import { createPortal } from "react-dom";
import { Notice } from "./Notice";

/** A failure that has no form to stand in. It stays until it is dismissed, stacked with any others. */
export function Toast({ message, dismiss }: { message: string | undefined; dismiss: () => void }) {
  const stack = document.getElementById("toasts");
  if (!message || !stack) return null;
  return createPortal(
    <div className="toast">
      <Notice tone="bad">{message}</Notice>
      <button className="icon" aria-label="Dismiss" onClick={dismiss}>
        <X />
      </button>
    </div>,
    stack,
  );
}
