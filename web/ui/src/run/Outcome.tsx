import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { NodeError, NodeState } from "../api/contract";
import { repeatOf } from "../canvas/NodeProgress";
import { Notice } from "../controls/Notice";
import { Section } from "../controls/Section";
import { Carried, Status } from "../controls/Status";
import { useCapped } from "../controls/useCapped";
import { Value } from "../controls/Value";
import type { Member } from "../document/bodies";
import { own } from "../json";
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
      <Result state={found} />
      {!frame && <Called path={picked} />}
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

/** The nodes of a graph that a node calls, which are not on this canvas. */
function Called({ path }: { path: string }) {
  const nodes = useFollowing(({ run }) => run.nodes);
  const [shown, more] = useCapped(
    Object.entries(nodes).filter(([inner]) => inner.startsWith(`${path}/`)),
    20,
  );
  const [opened, setOpened] = useState<string>();
  if (shown.length === 0) return null;
  return (
    <div className="entry called" role="group" aria-label="Its graph’s nodes">
      <h4>Its graph’s nodes</h4>
      {shown.map(([inner, state]) => (
        <details
          key={inner}
          className="fold"
          open={opened === inner}
          onToggle={({ currentTarget: { open } }) => open && setOpened(inner)}
        >
          <summary>
            <ChevronRight /> <span>{inner.slice(path.length + 1)}</span>{" "}
            <Status status={state.status} owner={state.owner} />
          </summary>
          <div className="stack">{opened === inner && <Result state={state} />}</div>
        </details>
      ))}
      {more}
    </div>
  );
}
