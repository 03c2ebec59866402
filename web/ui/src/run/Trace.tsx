import { memo, useState } from "react";
import type { RunEvent } from "../api/contract";
import { Section } from "../controls/Section";
import { Value } from "../controls/Value";
import { useFollowing } from "./following";
import { narrate } from "./narrate";

export function Trace() {
  const events = useFollowing((following) => following.events);
  const streams = useFollowing((following) => following.streams);
  const [all, setAll] = useState(false);
  return (
    <Section title="Trace">
      <ol className="trace">
        {events.map((event) => (
          <Line key={event.seq} event={event} all={all} />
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
const Line = memo(function Line({ event, all }: { event: RunEvent; all: boolean }) {
  const [open, setOpen] = useState(false);
  const { says, quote, code, tone = "plain", minor } = narrate(event);
  if (minor && !all) return null;
  return (
    <li className={tone}>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <b>{event.node ?? "The run"}</b> {says}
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
    </li>
  );
});
