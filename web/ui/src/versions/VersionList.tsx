import { ArrowRight } from "lucide-react";
import { useState } from "react";
import { Section } from "../controls/Section";
import { Time } from "../controls/Time";
import { useQuery } from "../controls/useQuery";
import { useMay } from "../team/role";
import { RollBackDialog } from "./RollBackDialog";
import type { Versions } from "./VersionsPage";

export function VersionList({ versions }: Pick<Versions, "versions">) {
  const [query, change] = useQuery();
  const [from, to] = [query.get("from") ?? String(versions[0]?.version), query.get("to") ?? ""];
  const [rolling, setRolling] = useState<number>();
  const editable = useMay("builder");
  const options = versions.map(({ version }) => (
    <option key={version} value={version}>
      Version {version}
    </option>
  ));
  return (
    <>
      <Section title="Versions">
        <ul className="version-list">
          {versions.map(({ version, created_at, override }, i) => (
            <li key={version}>
              <b>Version {version}</b>
              {i === 0 && <span className="badge good">live</span>}
              {override && (
                <span className="badge warn" title={`${override.by}: “${override.reason}”`}>
                  overridden
                </span>
              )}
              <Time at={created_at} />
              {editable && (
                <button
                  className="small"
                  aria-label={`${i === 0 ? "Restore" : "Roll back to"} version ${version}`}
                  onClick={() => setRolling(version)}
                >
                  {i === 0 ? "Restore" : "Roll back"}
                </button>
              )}
            </li>
          ))}
        </ul>
      </Section>
      <Section title="Compare">
        <div className="compare">
          <select aria-label="From" value={from} onChange={({ target }) => change({ from: target.value }, true)}>
            {options}
          </select>
          <ArrowRight />
          <select aria-label="To" value={to} onChange={({ target }) => change({ from, to: target.value }, true)}>
            <option value="">The draft</option>
            {options}
          </select>
        </div>
      </Section>
      {rolling && (
        <RollBackDialog version={rolling} latest={versions[0]?.version ?? 0} close={() => setRolling(undefined)} />
      )}
    </>
  );
}
