import { WifiOff } from "lucide-react";
import { useFollowing } from "./following";

/** It lies over the canvas, so that a broken connection moves nothing. */
export function OfflineBanner() {
  const dropped = useFollowing((following) => following.dropped);
  return (
    <div role="status" aria-label="Connection">
      {dropped && (
        <p className="banner warn offline">
          <WifiOff />
          <span>
            <b>Offline.</b> Reconnecting… This page will catch up on all that it misses.
          </span>
        </p>
      )}
    </div>
  );
}
