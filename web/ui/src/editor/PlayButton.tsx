import { Play } from "lucide-react";
import { useState } from "react";
import { Dialog } from "../controls/Dialog";
import { Cases } from "../run/Cases";
import { useDraft } from "./draft";

/** Offers the graph's scripted cases, if it has any. */
export function PlayButton() {
  const { name, cases } = useDraft((draft) => draft.stored);
  const save = useDraft((draft) => draft.save);
  const [open, setOpen] = useState(false);
  if (cases.length === 0) return null;
  const close = () => setOpen(false);
  return (
    <>
      <button onClick={() => setOpen(true)}>
        <Play /> Play
      </button>
      {open && (
        <Dialog title="Play a scripted case" close={close}>
          <div className="stack">
            <p>A script stands in for the model and the services, so nothing is sent. The decisions are yours.</p>
            <Cases graph={name} cases={cases} before={save} after={close} />
          </div>
        </Dialog>
      )}
    </>
  );
}
