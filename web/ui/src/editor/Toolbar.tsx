import { useEffect, useEffectEvent } from "react";
import { Link, NavLink } from "react-router";
import { casesAddress, graphAddress, memoryAddress, runsAddress, versionsAddress } from "../addresses";
import { chordOf } from "../controls/keys";
import { Toast } from "../controls/Toast";
import { messageOf } from "../controls/useAction";
import { evalsAddress } from "../evals/evals";
import { Mark } from "../pages/Mark";
import { useDraft, useDraftStore } from "./draft";
import { GraphActions } from "./GraphActions";
import { MoreMenu } from "./MoreMenu";
import { SaveState } from "./SaveState";

export function Toolbar() {
  const store = useDraftStore();
  const name = useDraft((draft) => draft.stored.name);
  const failure = useDraft((draft) => draft.failure);

  function save() {
    store
      .getState()
      .save()
      .catch((error: unknown) => store.setState({ failure: messageOf(error) }));
  }
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (chordOf(event) !== "mod+s") return;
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
      <GraphActions />
      <MoreMenu />
      <Toast message={failure} dismiss={() => store.setState({ failure: undefined })} />
    </header>
  );
}
