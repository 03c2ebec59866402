import type { ReactNode } from "react";
import { isComposing } from "./composition";
import { Notice } from "./Notice";
import { useAction } from "./useAction";

interface Props {
  submit: string;
  action: () => Promise<unknown>;
  cancel?: () => void;
  danger?: boolean;
  children?: ReactNode;
}

/** A form with one action. A failure shows above the buttons, and what was typed stays. */
export function ActionForm({ submit, action, cancel, danger, children }: Props) {
  const { busy, error, start } = useAction();
  return (
    <form
      className="stack"
      onKeyDown={(event) => {
        if (event.key === "Enter" && isComposing(event)) event.preventDefault();
      }}
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        if (!busy) start(action);
      }}
    >
      {children}
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="actions">
        {cancel && (
          <button type="button" onClick={cancel}>
            Cancel
          </button>
        )}
        <button className={danger ? "danger" : "primary"} aria-disabled={busy}>
          {submit}
        </button>
      </div>
    </form>
  );
}
