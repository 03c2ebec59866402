import { X } from "lucide-react";
import { useEffect, useId, useRef, type ReactNode } from "react";

interface Props {
  title: string;
  close: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** A modal dialog, open for as long as it is rendered. The class nokey keeps its keys from the canvas. */
export function Dialog({ title, close, wide, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    const opener = document.activeElement;
    if (!dialog.current?.open) dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={dialog} className={wide ? "nokey wide" : "nokey"} aria-labelledby={titleId} onClose={close}>
      <h2 id={titleId}>{title}</h2>
      {children}
      <button type="button" className="icon close" aria-label="Close" onClick={() => dialog.current?.close()}>
        <X />
      </button>
    </dialog>
  );
}
