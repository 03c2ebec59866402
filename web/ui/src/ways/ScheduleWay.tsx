import { Link } from "react-router";
import { runAddress } from "../addresses";
import { api, body } from "../api/client";
import { Notice } from "../controls/Notice";
import { useLoaded } from "../controls/useLoaded";
import { useDraft } from "../editor/draft";
import { asText, at } from "../json";
import { AddTrigger } from "./AddTrigger";
import { entrySettings } from "./entry";
import { NextTimes } from "./NextTimes";
import type { WayProps } from "./way";
import { ZonedTime } from "./ZonedTime";

const outcomes = {
  started: { tone: "good", says: "Open its run" },
  skipped: { tone: "plain", says: "The last run had not ended" },
  missed: { tone: "warn", says: "No server was up, from here to the next tick above" },
  refused: { tone: "bad", says: "" },
};

export function ScheduleWay({ name, close }: WayProps) {
  const drafted = useDraft((draft) => at(entrySettings(draft), "schedule"));
  const { value: schedule, error } = useLoaded(
    () => body(api.GET("/graphs/{name}/schedule", { params: { path: { name } } })),
    ({ cron }) => (cron ? 2000 : undefined),
  );
  return (
    <>
      {error && <Notice tone="bad">{error}</Notice>}
      {schedule?.cron && (
        <>
          <p>
            The latest version starts at <code>{schedule.cron}</code>. A tick is skipped while the last one's run has
            not ended.
          </p>
          <NextTimes cron={schedule.cron} timezone={schedule.timezone} asOf={schedule.next_at} />
        </>
      )}
      {schedule && !schedule.cron && (
        <>
          <p>
            {drafted ? "The draft has a schedule. Publish it to start it." : "A schedule starts runs at set times."}
          </p>
          {drafted ? (
            <NextTimes cron={asText(at(drafted, "cron"))} timezone={asText(at(drafted, "timezone")) || undefined} />
          ) : (
            <AddTrigger trigger="schedule" close={close} />
          )}
        </>
      )}
      {schedule && schedule.ticks.length > 0 && (
        <div className="ticks">
          <h4>Last ticks</h4>
          <ol aria-label="Last ticks">
            {schedule.ticks.map(({ at, outcome, run, error: refusal }) => (
              <li key={at}>
                <ZonedTime at={at} />
                <span className={`badge ${outcomes[outcome].tone}`}>{outcome}</span>
                {run ? (
                  <Link to={runAddress({ graph: name, id: run })} onClick={close}>
                    {outcomes[outcome].says}
                  </Link>
                ) : (
                  <span>{refusal?.message ?? outcomes[outcome].says}</span>
                )}
              </li>
            ))}
          </ol>
        </div>
      )}
    </>
  );
}
