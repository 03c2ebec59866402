import { memo, useMemo, useState, type ReactNode } from "react";
import type { RunEvent } from "../api/contract";
import { Section } from "../controls/Section";
import { Carried } from "../controls/Status";
import { Value } from "../controls/Value";
import { carriedCount, useFollowing } from "./following";
import { narrate } from "./narrate";
import { subjectOf } from "./repeats";

const page = 200;

/** The last lines of a journal, up to a limit. It is read from its end, since it may be very long. */
function lastLines(events: readonly RunEvent[], all: boolean, limit: number) {
  const lines: RunEvent[] = [];
  for (let i = events.length - 1; i >= 0 && lines.length <= limit; i--) {
    const event = events[i];
    if (event && (all || !narrate(event).minor)) lines.push(event);
  }
  return { lines: lines.slice(0, limit).reverse(), earlier: lines.length > limit };
}

/** The run's events in words. */
export function Journal() {
  const events = useFollowing((following) => following.events);
  const streams = useFollowing((following) => following.streams);
  const [all, setAll] = useState(false);
  const [limit, setLimit] = useState(page);
  const { lines, earlier } = useMemo(() => lastLines(events, all, limit), [events, all, limit]);
  return (
    <Section title="Journal">
      {earlier && (
        <button className="small" onClick={() => setLimit(limit + page)}>
          Show earlier lines
        </button>
      )}
      <Lines events={lines}>
        {Object.entries(streams).map(
          ([node, { text }]) =>
            text && (
              <li key={node} className="info">
                <b>{node}</b> is writing
                <blockquote className="growing">
                  <span>{text}</span>
                </blockquote>
              </li>
            ),
        )}
      </Lines>
      <label className="check help">
        <input type="checkbox" checked={all} onChange={(event) => setAll(event.target.checked)} />
        Show every event
      </label>
    </Section>
  );
}

interface Props {
  events: readonly RunEvent[];
  /** Leaves their quotes out, where those are shown already. */
  brief?: boolean;
  children?: ReactNode;
}

export function Lines({ events, brief, children }: Props) {
  const carried = useFollowing((following) => carriedCount(following.events));
  return (
    <ol className="journal">
      {events.map((event) => (
        <Line
          key={event.seq}
          event={event}
          brief={brief}
          carried={event.seq !== 1 && (event.seq ?? 0) <= carried + 1}
        />
      ))}
      {children}
    </ol>
  );
}

/** One event in words. It opens to the event's data. */
const Line = memo(function Line({ event, carried, brief }: { event: RunEvent; carried: boolean; brief?: boolean }) {
  const [open, setOpen] = useState(false);
  const { says, quote, code, cost, tone = "plain" } = narrate(event);
  return (
    <li className={carried ? "plain" : tone}>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary>
          <b>{subjectOf(event) ?? "The run"}</b> {says} {carried && <Carried />}
        </summary>
        {open && (
          <div className="entry">
            <code className="faint">{[`#${event.seq ?? ""}`, event.type, event.step].filter(Boolean).join(" · ")}</code>
            <Value value={event.data} />
          </div>
        )}
      </details>
      {quote && !brief && <blockquote>{quote}</blockquote>}
      {code && <code className="excerpt">{code}</code>}
      {cost && <p className="cost">{cost}</p>}
    </li>
  );
});
