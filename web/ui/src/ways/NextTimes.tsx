import { useEffect, useState } from "react";
import { api, body } from "../api/client";
import { messageOf } from "../controls/useAction";
import { ZonedTime } from "./ZonedTime";

const typingPauseMs = 200;

interface Props {
  cron: string;
  timezone?: string;
  /** When this changes, the times are read again. */
  asOf?: string;
}

/** The next five times of a cron. A cron that has none shows nothing: the draft's problems say why. */
export function NextTimes({ cron, timezone, asOf }: Props) {
  const [found, setFound] = useState<{ times: string[]; zone?: string; failure?: string }>({ times: [] });
  const blank = cron.trim() === "";
  useEffect(() => {
    if (blank) return;
    let current = true;
    const pause = setTimeout(() => {
      body(api.GET("/next-times", { params: { query: { cron, timezone } } })).then(
        ({ times }) => current && setFound({ times, zone: timezone }),
        (error: unknown) => current && setFound({ times: [], failure: messageOf(error) }),
      );
    }, typingPauseMs);
    return () => {
      current = false;
      clearTimeout(pause);
    };
  }, [blank, cron, timezone, asOf]);

  if (found.failure) return <p className="problem bad">{found.failure}</p>;
  if (blank || found.times.length === 0) return null;
  return (
    <div className="next-times">
      <h4>Next times, in {found.zone || "UTC"}</h4>
      <ol aria-label="Next times">
        {found.times.map((at) => (
          <li key={at}>
            <ZonedTime at={at} />
          </li>
        ))}
      </ol>
    </div>
  );
}
