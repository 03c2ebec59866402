import { Clapperboard, FlaskConical } from "lucide-react";
import { Link } from "react-router";
import { useFollowing } from "./following";

/** Says what was not real about a run, if anything. */
export function RunBanner() {
  const scripted = useFollowing(({ run }) => run.scripted);
  const trial = useFollowing(({ run }) => run.trial);
  const ended = useFollowing(({ run }) => Boolean(run.finished_at));
  if (scripted) {
    return (
      <p className="banner info" role="note">
        <Clapperboard />
        <span>
          <b>Scripted run.</b> A script plays the model and the services, so nothing leaves this server. The runtime is
          real, and the decisions are yours. {ended && <Link to="/">Next: run a graph of your own</Link>}
        </span>
      </p>
    );
  }
  if (!trial) return null;
  return (
    <p className="banner info" role="note">
      <FlaskConical />
      <span>
        <b>Test run{trial.node && ` of ${trial.node} alone`}.</b>{" "}
        {trial.writes === "preview" ? "Its writes are previewed, and not sent." : "Its writes are real."}
        {trial.pinned.length > 0 ? ` Pinned results stand in for ${trial.pinned.join(", ")}.` : ""}
      </span>
    </p>
  );
}
