import { useEffect, type ReactNode } from "react";
import type { Run } from "../api/contract";
import { useDraftStore } from "../editor/draft";
import { same } from "../json";
import { FollowingContext } from "../run/following";
import { useFollowed } from "./followed";
import { useTrial, useTrialStore } from "./useTrial";

const undrawn = { run: undefined, tallies: undefined, streams: undefined, passes: undefined };

/**
 * Follows the editor's run, and draws it on the canvas while the pane is open. An edit takes it off again:
 * its states would be those of another graph, and would stand where a node shows its problems.
 */
export function Shown({ run, children }: { run: Run; children: ReactNode }) {
  const [draft, trial, following] = [useDraftStore(), useTrialStore(), useFollowed(run)];
  const open = useTrial(({ pane }) => pane !== undefined);

  useEffect(
    () => following.subscribe(({ run }) => run.id === trial.getState().run && trial.setState({ shown: run })),
    [following, trial],
  );
  useEffect(() => {
    if (!open) return;
    const ran = trial.getState().ran ?? following.getState().document;
    function draw() {
      const { document } = draft.getState();
      const { run, tallies, streams, passes } = following.getState();
      const current = same(document.nodes, ran.nodes) && same(document.edges, ran.edges);
      draft.setState(current ? { run, tallies, streams, passes } : undrawn);
    }
    draw();
    const stops = [
      following.subscribe(draw),
      draft.subscribe((now, before) => now.document === before.document || draw()),
    ];
    return () => {
      for (const stop of stops) stop();
      draft.setState(undrawn);
    };
  }, [draft, trial, following, open]);

  return <FollowingContext value={following}>{children}</FollowingContext>;
}
