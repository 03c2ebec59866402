import { useShallow } from "zustand/react/shallow";
import { Section } from "../controls/Section";
import { duration } from "../controls/Time";
import { own } from "../json";
import { carriedCount, useFollowing, type Progress } from "./following";
import { costText, tokensText } from "./usage";

const parts = [
  ["model_ms", "Model", "info"],
  ["retry_wait_ms", "Retry wait", "bad"],
  ["tools_ms", "Tools", "tool"],
  ["judge_ms", "Judge", "good"],
  ["people_ms", "People", "warn"],
] as const;

/** A node lacks usage both if it called no model and if its model reported none. Only the journal tells these apart. */
function spenders({ run, events }: Progress): string[] {
  const responses = events.slice(1 + carriedCount(events)).filter(({ type }) => type.endsWith(".responded"));
  const reported = Object.keys(run.nodes).filter((id) => own(run.nodes, id)?.usage);
  return [...new Set([...responses.map(({ node = "" }) => node), ...reported])];
}

/** Where the run's time, tokens and money went. */
export function Spending() {
  const { summary, nodes, usage, handoff } = useFollowing(({ run }) => run);
  const ids = useFollowing(useShallow(spenders));
  const spent = parts.filter(([key]) => summary.time[key] > 0);
  if (spent.length === 0 && ids.length === 0) return null;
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
      {ids.length > 0 && (
        <table className="usage" aria-label="Tokens and cost">
          <thead>
            <tr>
              <th>Node</th>
              <th>Tokens</th>
              <th>Cost</th>
            </tr>
          </thead>
          <tbody>
            {ids.map((id) => (
              <Row key={id} name={id} usage={own(nodes, id)?.usage} />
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
