import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { Status } from "../controls/Status";
import { useFollowing } from "./following";

/** The ledger: every write, and who owns its channel. */
export function Effects() {
  const effects = useFollowing(({ run }) => run.effects);
  const ended = useFollowing(({ run }) => Boolean(run.finished_at));
  if (effects.length === 0 && !ended) return null;
  return (
    <Section title="Effects">
      {effects.length === 0 && <p className="help">Nothing was sent.</p>}
      {effects
        .filter(({ status }) => status === "superseded")
        .map(({ node, owner }, i) => (
          <Notice key={i} tone="good">
            <b>One delivery, not two.</b> {owner} had sent it already, so {node} sent nothing.
          </Notice>
        ))}
      <ul className="effects stack">
        {effects.map(({ node, status, owner, channel, destination, attempts, error }, i) => (
          <li key={i} className="entry">
            <p className="spread">
              <b>{node}</b> <Status status={status} owner={owner} />
            </p>
            <code className="faint" title={`Channel: ${channel}`}>
              {destination ?? channel}
            </code>
            <p className="help">
              Owner: {owner}
              {attempts > 1 && ` · ${attempts} attempts`}
            </p>
            {error && <p className="problem bad">{error.message}</p>}
          </li>
        ))}
      </ul>
    </Section>
  );
}
