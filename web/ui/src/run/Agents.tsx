import type { AgentSummary } from "../api/contract";
import { Section } from "../controls/Section";
import { Carried } from "../controls/Status";
import { useCapped } from "../controls/useCapped";
import { own } from "../json";
import { Counters } from "./agent/Counters";
import { useFollowing, useFollowingStore } from "./following";
import { picking } from "./trace/picks";
import { traceOf } from "./trace/spans";

/** The summary of each time that an agent ran. One that was called as a tool stands inside its caller's. */
export function Agents() {
  // A caller starts before those that it calls, so the cap never leaves one without its caller.
  const [agents, more] = useCapped(
    useFollowing(({ run }) => run.summary.agents),
    8,
  );
  if (agents.length === 0) return null;
  return (
    <Section title="Agents">
      <Outermost agents={agents} />
      {more}
    </Section>
  );
}

const isUnder = (inner: AgentSummary, outer: AgentSummary) => inner.step.startsWith(`${outer.step}/`);

function Outermost({ agents, caller }: { agents: readonly AgentSummary[]; caller?: string }) {
  const nodes = useFollowing(({ run }) => run.nodes);
  const store = useFollowingStore();
  const open = (step: string) => store.setState((known) => picking(known, traceOf(known.events).byStep.get(step)));
  return agents
    .filter((agent) => !agents.some((other) => isUnder(agent, other)))
    .map((agent) => (
      <div key={agent.step} className="agent">
        <p className="spread">
          <span>
            <b>{agent.node}</b> {caller && <span className="faint">called by {caller}</span>}
          </span>
          {own(nodes, agent.node)?.carried && <Carried />}
          <button className="link" aria-label={`Rounds of ${agent.node}`} onClick={() => open(agent.step)}>
            {agent.scores.length > 1 ? "Rounds and candidates" : "Rounds"}
          </button>
        </p>
        <Counters agent={agent} full />
        <ol className="stages" aria-label={`Stages of ${agent.node}`}>
          {agent.stages.map(({ name, happened, text }) => (
            <li key={name} className={happened ? undefined : "unused"}>
              <b>{name}</b> <span>{text}</span>
            </li>
          ))}
        </ol>
        <Outermost agents={agents.filter((other) => isUnder(other, agent))} caller={agent.node} />
      </div>
    ));
}
