import { Clapperboard, FlaskConical } from "lucide-react";
import { useFollowing } from "./following";

/** Says what was not real about a run, if anything. */
export function RunBanner() {
  const scripted = useFollowing(({ run }) => run.scripted);
  const trial = useFollowing(({ run }) => run.trial);
  if (scripted) {
    return (
      <p className="banner info" role="note">
        <Clapperboard />
        <span>
          <b>Scripted run.</b> A script plays the model and the services, so nothing leaves this server. The runtime is
          real, and the decisions are yours.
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
        {trial.pinned?.length ? ` Pinned results stand in for ${trial.pinned.join(", ")}.` : ""}
      </span>
    </p>
  );
}
