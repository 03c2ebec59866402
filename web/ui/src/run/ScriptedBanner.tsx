import { Clapperboard } from "lucide-react";
import { useFollowing } from "./following";

export function ScriptedBanner() {
  const scripted = useFollowing(({ run }) => run.scripted);
  if (!scripted) return null;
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
