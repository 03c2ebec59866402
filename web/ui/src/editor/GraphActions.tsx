import { DoorOpen, Rocket } from "lucide-react";
import { useEffect, useState } from "react";
import { useLocation, useNavigate } from "react-router";
import { Dialog } from "../controls/Dialog";
import { at } from "../json";
import { useMay } from "../team/role";
import { RunButton } from "../try/RunButton";
import { Ways } from "../ways/Ways";
import { useDraft, useDraftStore } from "./draft";
import { PlayButton } from "./PlayButton";
import { PublishDialog } from "./PublishDialog";

/** The toolbar's ways to try, publish and call the graph. A link can open a dialog by naming it in its state. */
export function GraphActions() {
  const store = useDraftStore();
  const name = useDraft((draft) => draft.stored.name);
  const [location, navigate] = [useLocation(), useNavigate()];
  const linked = at(location.state, "open");
  const [dialog, setDialog] = useState(linked);
  const close = () => setDialog(undefined);
  // A reload must not open it again.
  useEffect(() => {
    if (linked) void navigate(location.pathname, { replace: true });
  }, [linked, location.pathname, navigate]);

  // The ways in are those of the server's draft. The save state tells of a failure.
  function openWays() {
    const open = () => setDialog("ways");
    store.getState().flush().then(open, open);
  }
  if (!useMay("builder")) return null;
  return (
    <>
      <button onClick={openWays}>
        <DoorOpen /> Ways in
      </button>
      <button onClick={() => setDialog("publish")}>
        <Rocket /> Publish
      </button>
      <PlayButton />
      <RunButton />
      {dialog === "publish" && <PublishDialog close={close} />}
      {dialog === "ways" && (
        <Dialog title={`Ways in to ${name}`} close={close} wide>
          <Ways close={close} />
        </Dialog>
      )}
    </>
  );
}
