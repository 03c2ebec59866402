import { useMemo } from "react";
import type { Run, RunEvent } from "../api/contract";
import { Section } from "../controls/Section";
import { duration } from "../controls/Time";
import { at, own } from "../json";
import { carriedCount, useFollowing } from "./following";
import { drawnPath } from "./repeats";
import { costText, sum, tokensText } from "./usage";

const parts = [
  ["model_ms", "Model", "info"],
  ["retry_wait_ms", "Retry wait", "bad"],
  ["tools_ms", "Tools", "tool"],
  ["judge_ms", "Judge", "good"],
  ["people_ms", "People", "warn"],
] as const;

/**
 * By path on the canvas, what each node has used over all its items. A node lacks usage both if it called
 * no model and if its model reported none. Only the journal tells these apart.
 */
function spenders(nodes: Run["nodes"], events: readonly RunEvent[]): [string, unknown][] {
  const calls = events
    .slice(1 + carriedCount(events))
    .filter(({ type, data }) => type.endsWith(".responded") || (/^(model|judge)\./.test(type) && at(data, "usage")));
  const used = new Map<string, unknown>();
  for (const { node = "", data } of calls) {
    const [path, usage] = [drawnPath(node), at(data, "usage")];
    used.set(path, own(nodes, path) ? own(nodes, path)?.usage : used.has(path) ? sum(used.get(path), usage) : usage);
  }
  return [...used];
}

/** Where the run's time, tokens and money went. */
export function Spending() {
  const { summary, nodes, usage, handoff } = useFollowing(({ run }) => run);
  const events = useFollowing((following) => following.events);
  const rows = useMemo(() => spenders(nodes, events), [nodes, events]);
  const spent = parts.filter(([key]) => summary.time[key] > 0);
  if (spent.length === 0 && rows.length === 0) return null;
  return (
    <Section title="Time and cost">
      <div className="entry">
        <div className="time-bar" title="Work that ran in parallel is added up">
          {spent.map(([key, , tone]) => (
            <span key={key} className={tone} style={{ flexGrow: summary.time[key] }} />
          ))}
        </div>
        <ul className="time-parts" aria-label="Time">
          {parts.map(([key, name, tone]) => (
            <li key={key} className={tone}>
              {name} <b>{duration(summary.time[key])}</b>
            </li>
          ))}
        </ul>
      </div>
      {rows.length > 0 && (
        <table className="usage" aria-label="Tokens and cost">
          <thead>
            <tr>
              <th>Node</th>
              <th>Tokens</th>
              <th>Cost</th>
            </tr>
          </thead>
          <tbody>
            {rows.map(([path, used]) => (
              <Row key={path} name={path} usage={used} />
            ))}
          </tbody>
          <tfoot>
            <Row name="The run" usage={usage} />
          </tfoot>
        </table>
      )}
      {handoff && <p className="help">What was carried is not counted again.</p>}
    </Section>
  );
}

function Row({ name, usage }: { name: string; usage: unknown }) {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>{tokensText(usage)}</td>
      <td>{costText(usage)}</td>
    </tr>
  );
}
