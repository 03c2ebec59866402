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
  verb?: "Delete" | "Remove" | "Revoke";
}

/** Asks, deletes, and loads the page's list again. */
export function DeleteButton({ name, consequence, action, worded, verb = "Delete" }: Props) {
  const [asking, setAsking] = useState(false);
  const { revalidate } = useRevalidator();
  const close = () => setAsking(false);
  return (
    <>
      {worded ? (
        <button onClick={() => setAsking(true)}>
          <Trash2 /> {verb} {name}
        </button>
      ) : (
        <button className="icon" aria-label={`${verb} ${name}`} title={verb} onClick={() => setAsking(true)}>
          <Trash2 />
        </button>
      )}
      {asking && (
        <Dialog title={`${verb} ${name}?`} close={close}>
          <ActionForm submit={verb} danger cancel={close} action={() => action().then(revalidate).then(close)}>
            <p>{consequence}</p>
          </ActionForm>
        </Dialog>
      )}
    </>
  );
}
