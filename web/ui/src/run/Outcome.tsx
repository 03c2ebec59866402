import type { NodeError } from "../api/contract";
import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { Carried, Status } from "../controls/Status";
import { Value } from "../controls/Value";
import { own } from "../json";
import { useFollowing } from "./following";
import { usageText } from "./usage";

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
        {state?.carried && <Carried />}
        {state ? <Status status={state.status} owner={state.owner} /> : <span className="faint">not started</span>}
      </p>
      {state?.usage && <p className="help">{usageText(state.usage)}</p>}
      {state?.error && <Failure error={state.error} />}
      {shown != null && <Value value={shown} />}
    </Section>
  );
}
