import type { NodeError } from "../api/contract";
import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { Status } from "../controls/Status";
import { Value } from "../controls/Value";
import { labelOf } from "../form/setting";
import { asText, own } from "../json";
import { useFollowing } from "./following";
import { tallyOf } from "./tally";

export function Failure({ error: { node, message, code } }: { error: NodeError }) {
  return (
    <Notice tone="bad">
      {node && <b>{node}: </b>}
      {message} <code className="faint">[{code}]</code>
    </Notice>
  );
}

/** The node that is selected on the canvas. */
export function NodeResult({ id }: { id: string }) {
  const state = useFollowing(({ run }) => own(run.nodes, id));
  const shown = state?.error ? state.error.details : state?.result;
  return (
    <Section title="Selected node">
      <p className="spread">
        <b>{id}</b>
        {state ? <Status status={state.status} owner={state.owner} /> : <span className="faint">not started</span>}
      </p>
      {state?.error && <Failure error={state.error} />}
      {shown != null && <Value value={shown} />}
    </Section>
  );
}

/** Each agent's counts, and why it stopped. */
export function Tallies() {
  const nodes = useFollowing(({ run }) => run.nodes);
  const usage = useFollowing(({ run }) => run.usage);
  const tallies = Object.entries(nodes).flatMap(([id, state]) => {
    const tally = tallyOf(state);
    return tally ? [{ id, ...tally }] : [];
  });
  if (tallies.length === 0) return null;
  return (
    <Section title="Agents">
      {tallies.map(({ id, stopReason, counts }) => (
        <div key={id} className="entry">
          <p>
            <b>{id}</b> stopped with <code>{stopReason}</code>
          </p>
          <dl className="counts">
            {Object.entries(counts).map(([name, count]) => (
              <div key={name}>
                <dt>{labelOf(name)}</dt>
                <dd>{asText(count)}</dd>
              </div>
            ))}
          </dl>
        </div>
      ))}
      {usage && (
        <p className="help">
          {usage.input_tokens} tokens in, {usage.output_tokens} out
        </p>
      )}
    </Section>
  );
}
