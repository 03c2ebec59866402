import { memo, useState } from "react";
import type { RunEvent } from "../api/contract";
import { Section } from "../controls/Section";
import { Carried } from "../controls/Status";
import { Value } from "../controls/Value";
import { carriedCount, useFollowing } from "./following";
import { narrate } from "./narrate";

export function Trace() {
  const events = useFollowing((following) => following.events);
  const streams = useFollowing((following) => following.streams);
  const carried = carriedCount(events);
  const [all, setAll] = useState(false);
  return (
    <Section title="Trace">
      <ol className="trace">
        {events.map((event, i) => (
          <Line key={event.seq} event={event} all={all} carried={i > 0 && i <= carried} />
        ))}
        {Object.entries(streams).map(
          ([node, { text }]) =>
            text && (
              <li key={node} className="info">
                <b>{node}</b> is writing
                <blockquote>{text}</blockquote>
              </li>
            ),
        )}
      </ol>
      <label className="check help">
        <input type="checkbox" checked={all} onChange={(event) => setAll(event.target.checked)} />
        Show every event
      </label>
    </Section>
  );
}

/** One event in words. It opens to the event's data. */
const Line = memo(function Line({ event, all, carried }: { event: RunEvent; all: boolean; carried: boolean }) {
  const [open, setOpen] = useState(false);
  const { says, quote, code, cost, tone = "plain", minor } = narrate(event);
  if (minor && !all) return null;
  return (
    <li className={carried ? "plain" : tone}>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <b>{event.node ?? "The run"}</b> {says} {carried && <Carried />}
        </summary>
        {open && (
          <div className="entry">
            <code className="faint">{[`#${event.seq ?? ""}`, event.type, event.step].filter(Boolean).join(" · ")}</code>
            <Value value={event.data} />
          </div>
        )}
      </details>
      {quote && <blockquote>{quote}</blockquote>}
      {code && <code className="excerpt">{code}</code>}
      {cost && <p className="cost">{cost}</p>}
    </li>
  );
});
