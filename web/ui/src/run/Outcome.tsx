import type { NodeError, NodeState } from "../api/contract";
import { repeatOf } from "../canvas/NodeProgress";
import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { Carried, Status } from "../controls/Status";
import { Value } from "../controls/Value";
import type { Member } from "../document/bodies";
import { own } from "../json";
import { AgentDetail } from "./agent/AgentDetail";
import { CalledNodes } from "./CalledNodes";
import { useFollowing } from "./following";
import { ItemPicker } from "./ItemPicker";
import { drawnPath, itemsKey, waitsForTime } from "./repeats";
import { usageText } from "./usage";

export function Failure({ error: { node, message, code } }: { error: NodeError }) {
  return (
    <Notice tone="bad">
      {node && <b>{node}: </b>}
      {message} <code className="faint">[{code}]</code>
    </Notice>
  );
}

/** The node that is selected on the canvas. One in a body has a result for each item, and so has a frame. */
export function NodeResult({ node: { path, owner, frame } }: { node: Member }) {
  const state = useFollowing(({ run }) => own(run.nodes, path));
  const times = useFollowing(({ repeats }) => repeats.get(path));
  const items = useFollowing(({ repeats }) => repeats.get(itemsKey(path)));
  const outer = useFollowing((following) => repeatOf(following, owner));
  const inner = useFollowing((following) => repeatOf(following, path));
  const show = (picked: string, found: NodeState | undefined) => (
    <>
      <Standing path={picked} state={found} />
      <AgentAt path={picked} />
      <Result state={found} />
      {!frame && <CalledNodes path={picked} show={(called) => <Result state={called} />} />}
    </>
  );
  return (
    <>
      <Section title="Selected node">
        {times ? <ItemPicker repeat={outer} states={times} show={show} /> : show(path, state)}
      </Section>
      {items && (
        <Section title={`Its ${inner}s`}>
          <ItemPicker repeat={inner} states={items} show={show} />
        </Section>
      )}
    </>
  );
}

/** The rounds of the node at a path in the run, if it is an agent. For a tool, those of its last call. */
function AgentAt({ path }: { path: string }) {
  const step = useFollowing(({ run }) => run.summary.agents.findLast(({ node }) => node === path)?.step);
  return step && <AgentDetail step={step} />;
}

function Standing({ path, state }: { path: string; state: NodeState | undefined }) {
  const timed = useFollowing(({ run }) => waitsForTime(run, drawnPath(path)));
  return (
    <p className="spread">
      <b>{path}</b>
      {state?.carried && <Carried />}
      {state ? (
        <Status status={state.status} owner={state.owner} timed={timed} />
      ) : (
        <span className="faint">not started</span>
      )}
    </p>
  );
}

function Result({ state }: { state: NodeState | undefined }) {
  const shown = state?.error ? state.error.details : state?.result;
  return (
    <>
      {state?.usage && <p className="help">{usageText(state.usage)}</p>}
      {state?.error && <Failure error={state.error} />}
      {shown != null && <Value value={shown} />}
    </>
  );
}
