import type { AgentSummary } from "../../api/contract";
import { reasons } from "./ReasonBadge";

const counters = [
  ["recover", "recoveries", "provider_retries", "most_provider_retries", "The most that one call needed"],
  ["continue", "rounds", "max_iterations", "iterations", "The model’s responses in all"],
  ["rewrite", "rewrites", "max_retries", "rewrites", "Candidates that were rejected and written again"],
] as const;

/** The three reasons for calling the model again, each against its limit. `full` also names the settings. */
export function Counters({ agent, full }: { agent: AgentSummary; full?: boolean }) {
  return (
    <ul className={full ? "counters full" : "counters"} aria-label={`Counters of ${agent.node}`}>
      {counters.map(([reason, name, setting, key, meaning]) => {
        const [count, limit] = [agent[key], agent.limits?.[setting]];
        return (
          <li key={name} className={reasons[reason][0]} title={`${meaning}, against ${setting}`}>
            <span>
              <b>{count}</b>
              {limit !== undefined && `/${limit}`}
            </span>
            <span className="counter-name">{name}</span>
            <span className="counter-bar">
              <span style={{ width: `${limit ? (100 * count) / limit : 0}%` }} />
            </span>
            {full && <code>{setting}</code>}
          </li>
        );
      })}
    </ul>
  );
}
