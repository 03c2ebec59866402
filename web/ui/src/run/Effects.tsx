import { Link } from "react-router";
import { anyRunAddress } from "../addresses";
import type { EarlierEffect, Effect } from "../api/contract";
import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { Carried, Status } from "../controls/Status";
import { useCapped } from "../controls/useCapped";
import { useFollowing } from "./following";
import { Preview } from "./Preview";

const listed = 8;

/** The ledger: every write, and who owns its channel. A long one is counted, and starts with what went wrong. */
export function Effects() {
  const effects = useFollowing(({ run }) => run.effects);
  const ended = useFollowing(({ run }) => Boolean(run.finished_at));
  const long = effects.length > listed;
  const troubled = ({ status }: Effect) => Number(status === "failed" || status === "in_doubt");
  const [shown, more] = useCapped(long ? effects.toSorted((a, b) => troubled(b) - troubled(a)) : effects, listed);
  const counts = new Map<Effect["status"], number>();
  for (const { status } of effects) counts.set(status, (counts.get(status) ?? 0) + 1);
  if (effects.length === 0 && !ended) return null;
  return (
    <Section title="Effects">
      {effects.length === 0 && <p className="help">Nothing was sent.</p>}
      {long && (
        <p className="filters">
          {[...counts].map(([status, count]) => (
            <Status key={status} status={status} count={count} />
          ))}
        </p>
      )}
      {effects
        .filter(({ status }) => status === "superseded" && !long)
        .map(({ node, owner }, i) => (
          <Notice key={i} tone="good">
            <b>One delivery, not two.</b> {owner} had sent it already, so {node} sent nothing.
          </Notice>
        ))}
      <ul className="effects stack">
        {shown.map(({ node, status, owner, channel, destination, attempts, error, carried, preview }, i) => (
          <li key={i} className="entry">
            <p className="spread">
              <b>{node}</b> {carried && <Carried />} <Status status={status} owner={owner} />
            </p>
            <code className="faint" title={`Channel: ${channel}`}>
              {destination ?? channel}
            </code>
            <p className="help">
              Owner: {owner}
              {attempts > 1 && ` · ${attempts} attempts`}
            </p>
            {preview != null && <Preview request={preview} />}
            {error && <p className="problem bad">{error.message}</p>}
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}

/** The writes of a retry's earlier runs that one of its own could repeat. */
export function EarlierEffects({ effects }: { effects: readonly EarlierEffect[] }) {
  const [shown, more] = useCapped(effects, listed);
  if (effects.length === 0) return null;
  return (
    <div className="entry" role="group" aria-label="Earlier writes">
      <h4>Earlier writes</h4>
      <ul className="effects stack">
        {shown.map(({ node, status, run, destination, channel }, i) => (
          <li key={i} className="entry">
            <p className="spread">
              <span>
                <b>{node}</b> in <Link to={anyRunAddress(run)}>run {run.slice(-8)}</Link>
              </span>
              <Status status={status} />
            </p>
            <code className="faint">{destination ?? channel}</code>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}
