import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useRevalidator } from "react-router";
import { ActionForm } from "./ActionForm";
import { Dialog } from "./Dialog";

interface Props {
  name: string;
  consequence: string;
  action: () => Promise<unknown>;
  /** The button says what it deletes, and is not just an icon. */
  worded?: boolean;
}

/** Asks, deletes, and loads the page's list again. */
export function DeleteButton({ name, consequence, action, worded }: Props) {
  const [asking, setAsking] = useState(false);
  const { revalidate } = useRevalidator();
  const close = () => setAsking(false);
  return (
    <>
      {worded ? (
        <button onClick={() => setAsking(true)}>
          <Trash2 /> Delete {name}
        </button>
      ) : (
        <button className="icon" aria-label={`Delete ${name}`} title="Delete" onClick={() => setAsking(true)}>
          <Trash2 />
        </button>
      )}
      {asking && (
        <Dialog title={`Delete ${name}?`} close={close}>
          <ActionForm submit="Delete" danger cancel={close} action={() => action().then(revalidate).then(close)}>
            <p>{consequence}</p>
          </ActionForm>
        </Dialog>
      )}
    </>
  );
}
