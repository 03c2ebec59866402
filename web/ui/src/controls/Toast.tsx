import { X } from "lucide-react";
import { Notice } from "./Notice";

/** A failure that has no form to stand in. It stays until it is dismissed. */
export function Toast({ message, dismiss }: { message: string | undefined; dismiss: () => void }) {
  if (!message) return null;
  return (
    <div className="toast">
      <Notice tone="bad">{message}</Notice>
      <button className="icon" aria-label="Dismiss" onClick={dismiss}>
        <X />
      </button>
    </div>
  );
}
