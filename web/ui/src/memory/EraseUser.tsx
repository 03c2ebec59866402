import { UserX } from "lucide-react";
import { useState } from "react";
import { useRevalidator } from "react-router";
import { api, body } from "../api/client";
import type { components } from "../api/schema";
import { ActionForm } from "../controls/ActionForm";
import { Dialog } from "../controls/Dialog";
import { LabelledInput } from "../controls/Labelled";
import { counted } from "../controls/words";

type Erasure = components["schemas"]["Erasure"];

/** Deletes all that is kept of one end user, in every graph. */
export function EraseUser({ user }: { user: string }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setAsking(true)}>
        <UserX /> Erase from every graph
      </button>
      {asking && <EraseDialog user={user} close={() => setAsking(false)} />}
    </>
  );
}

function EraseDialog({ user, close }: { user: string; close: () => void }) {
  const [typed, setTyped] = useState("");
  const [gone, setGone] = useState<Erasure>();
  const { revalidate } = useRevalidator();
  async function erase() {
    if (typed !== user) throw new Error("That is not this user’s id, so nothing was erased.");
    setGone(await body(api.POST("/erasures", { body: { users: [user] } })));
    await revalidate();
  }
  return (
    <Dialog title={gone ? `${user} is erased` : `Erase ${user} from every graph?`} close={close}>
      {gone ? (
        <div className="stack">
          <p role="status">{account(gone)}</p>
          <p className="help">
            The audit log names them only as <code>{gone.receipts[0]}</code>. Backups still hold their data.
          </p>
          <div className="actions">
            <button className="primary" autoFocus onClick={close}>
              Done
            </button>
          </div>
        </div>
      ) : (
        <ActionForm submit="Erase" danger cancel={close} action={erase}>
          <p>
            Their runs, conversations, lessons, notes, state and files are deleted for good. Runs that have not ended
            are cancelled first.
          </p>
          <LabelledInput label="Type their id to confirm" value={typed} set={setTyped} autoComplete="off" />
        </ActionForm>
      )}
    </Dialog>
  );
}

function account({ runs, cancelled, memories, files }: Erasure): string {
  if (runs + memories + files === 0) return "Nothing was kept of them.";
  const ofRuns = counted(runs, "run") + (cancelled > 0 ? ` (${cancelled} cancelled first)` : "");
  return `Deleted ${ofRuns}, ${counted(memories, "piece")} of memory and ${counted(files, "file")}.`;
}
