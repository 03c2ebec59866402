import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useRevalidator } from "react-router";
import { ActionForm } from "./ActionForm";
import { Dialog } from "./Dialog";

interface Props {
  name: string;
  consequence: string;
  action: () => Promise<unknown>;
}

/** Asks, deletes, and loads the page's list again. */
export function DeleteButton({ name, consequence, action }: Props) {
  const [asking, setAsking] = useState(false);
  const { revalidate } = useRevalidator();
  const close = () => setAsking(false);
  return (
    <>
      <button className="icon" aria-label={`Delete ${name}`} title="Delete" onClick={() => setAsking(true)}>
        <Trash2 />
      </button>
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
