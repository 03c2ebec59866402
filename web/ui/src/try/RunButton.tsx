import { Zap } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { useMatch, useNavigate } from "react-router";
import { graphAddress } from "../addresses";
import { chordOf, mod } from "../controls/keys";
import { useDraft } from "../editor/draft";
import { useMay } from "../team/role";
import { useTrialStore } from "./useTrial";

/** Opens the try pane from any page of the graph, and holds Ctrl+Enter. */
export function RunButton() {
  const trial = useTrialStore();
  const name = useDraft(({ stored }) => stored.name);
  const [navigate, inEditor, may] = [useNavigate(), useMatch("/graphs/:name"), useMay("builder")];

  function run(atOnce: boolean) {
    const { pane, writes } = trial.getState();
    // Real writes start only from a form that is in view, where it says so.
    const runs = (inEditor && pane === "run") || (atOnce && writes === "preview");
    trial.setState({ pane: "run", asked: runs ? "run" : "focus" });
    if (!inEditor) void navigate(graphAddress(name));
  }
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    if (chordOf(event) !== "mod+enter" || event.isComposing || !may || !inEditor) return;
    if (event.target instanceof Element && event.target.closest("dialog, .composer, .question")) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) run(true);
  });
  useEffect(() => {
    // It captures, since a code editor has its own use for the keys.
    addEventListener("keydown", onKey, true);
    return () => removeEventListener("keydown", onKey, true);
  }, []);

  if (!may) return null;
  return (
    <button className="primary" title={`${mod}+Enter`} aria-keyshortcuts="Control+Enter" onClick={() => run(false)}>
      <Zap /> Run
    </button>
  );
}
