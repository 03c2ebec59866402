import { listVersions } from "../api/graphs";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { useLoaded } from "../controls/useLoaded";

/** A graph's versions, newest first, each with its override. */
export function Versions({ name }: { name: string }) {
  const { value, error } = useLoaded(() => listVersions(name));
  if (error) return <Notice tone="bad">{error}</Notice>;
  return (
    <ul className="versions" aria-label="Versions">
      {value?.versions.map(({ version, created_at, override }) => (
        <li key={version}>
          <b>Version {version}</b> <Time at={created_at} />{" "}
          {override && (
            <>
              <span className="badge warn">cases overridden</span>
              <p className="help">
                {override.by}: “{override.reason}” Failing:{" "}
                {override.cases.map((failed) => failed || "the whole fixture").join("; ")}
              </p>
            </>
          )}
        </li>
      ))}
    </ul>
  );
}
