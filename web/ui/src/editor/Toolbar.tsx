import { DoorOpen, Rocket, Zap } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { Link, NavLink } from "react-router";
import { casesAddress, graphAddress, memoryAddress, runsAddress, versionsAddress } from "../addresses";
import { Dialog } from "../controls/Dialog";
import { Toast } from "../controls/Toast";
import { messageOf } from "../controls/useAction";
import { evalsAddress } from "../evals/evals";
import { Mark } from "../pages/Mark";
import { Ways } from "../ways/Ways";
import { useDraft, useDraftStore } from "./draft";
import { MoreMenu } from "./MoreMenu";
import { PlayButton } from "./PlayButton";
import { PublishDialog } from "./PublishDialog";
import { RunDialog } from "./RunDialog";
import { SaveState } from "./SaveState";

export function Toolbar() {
  const store = useDraftStore();
  const name = useDraft((draft) => draft.stored.name);
  const failure = useDraft((draft) => draft.failure);
  const [dialog, setDialog] = useState<"run" | "publish" | "ways">();
  const close = () => setDialog(undefined);

  function save() {
    store
      .getState()
      .save()
      .catch((error: unknown) => store.setState({ failure: messageOf(error) }));
  }
  // The ways in are those of the server's draft. The save state tells of a failure.
  function openWays() {
    const open = () => setDialog("ways");
    store.getState().flush().then(open, open);
  }
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    save();
  });
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <header className="bar nokey">
      <Link to="/" className="brand">
        <Mark /> Graphs
      </Link>
      <span className="faint">/</span>
      <h1 title={name}>{name}</h1>
      <nav aria-label="Graph">
        <NavLink to={graphAddress(name)} end>
          Editor
        </NavLink>
        <NavLink to={runsAddress(name)}>Runs</NavLink>
        <NavLink to={casesAddress(name)}>Cases</NavLink>
        <NavLink to={evalsAddress(name)}>Evals</NavLink>
        <NavLink to={memoryAddress(name)}>Memory</NavLink>
        <NavLink to={versionsAddress(name)}>Versions</NavLink>
      </nav>
      <SaveState />
      <button onClick={openWays}>
        <DoorOpen /> Ways in
      </button>
      <button onClick={() => setDialog("publish")}>
        <Rocket /> Publish
      </button>
      <PlayButton />
      <button className="primary" onClick={() => setDialog("run")}>
        <Zap /> Run
      </button>
      <MoreMenu />
      {dialog === "run" && <RunDialog close={close} />}
      {dialog === "publish" && <PublishDialog close={close} />}
      {dialog === "ways" && (
        <Dialog title={`Ways in to ${name}`} close={close} wide>
          <Ways close={close} />
        </Dialog>
      )}
      <Toast message={failure} dismiss={() => store.setState({ failure: undefined })} />
    </header>
  );
}
