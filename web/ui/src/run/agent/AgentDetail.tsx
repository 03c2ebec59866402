import { Markdown } from "../../controls/Markdown";
import { useCapped } from "../../controls/useCapped";
import { asText, at, own } from "../../json";
import { useFollowing, useFollowingStore } from "../following";
import { picking } from "../trace/picks";
import { traceOf } from "../trace/spans";
import { Candidates } from "./Candidates";
import { Counters } from "./Counters";
import { ReasonBadge } from "./ReasonBadge";
import { callsOf, candidatesOf } from "./rounds";

/** Why the agent at an address called its model each time, and what it came up with. */
export function AgentDetail({ step }: { step: string }) {
  const store = useFollowingStore();
  const agent = useFollowing(({ events }) => traceOf(events)).byStep.get(step);
  const summary = useFollowing(({ run }) => run.summary.agents.find((other) => other.step === step));
  const stream = useFollowing(({ streams }) => own(streams, agent?.path ?? ""));
  const [calls, more] = useCapped(agent ? callsOf(agent) : [], 20);
  if (!agent) return null;
  const text = agent.ending ? asText(at(agent.events.at(-1)?.data, "result", "text")) : stream?.text;
  return (
    <div className="stack" role="group" aria-label="Why it called the model">
      {summary && <Counters agent={summary} full />}
      {calls.length > 0 && (
        <div className="entry">
          <h4>Why it called the model</h4>
          <ol className="calls" aria-label="Calls">
            {calls.map(({ round, span, reason, why }) => (
              <li key={span.step}>
                <button onClick={() => store.setState((following) => picking(following, span))}>
                  <b>{span === round && round.name}</b>
                  {reason ? <ReasonBadge reason={reason} /> : <span className="badge plain">first</span>}
                  <span>{why}</span>
                </button>
              </li>
            ))}
          </ol>
        </div>
      )}
      {more}
      <Candidates node={agent.path} candidates={candidatesOf(agent)} />
      {text && (
        <div className="entry" role="group" aria-label="Its text">
          <h4>{agent.ending ? "Answer" : "Writing"}</h4>
          <div className="model-text">
            <Markdown text={text} />
          </div>
        </div>
      )}
    </div>
  );
}
