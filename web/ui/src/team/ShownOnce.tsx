import type { ReactNode } from "react";
import { Copyable } from "../controls/Copyable";
import { Notice } from "../controls/Notice";

interface Props {
  label: string;
  text: string;
  close: () => void;
  children?: ReactNode;
}

/** A secret of which the server keeps only a hash. */
export function ShownOnce({ label, text, close, children }: Props) {
  return (
    <div className="stack">
      {children}
      <Copyable label={label} text={text} />
      <Notice tone="warn">Copy it now. It is shown only this once.</Notice>
      <div className="actions">
        <button className="primary" autoFocus onClick={close}>
          Done
        </button>
      </div>
    </div>
  );
}
