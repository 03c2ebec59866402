import { useEffect } from "react";
import { Link, useLoaderData, useRevalidator, type LoaderFunctionArgs } from "react-router";
import { runAddress } from "../addresses";
import { api, body } from "../api/client";
import type { Run, RunSummary } from "../api/contract";
import { Empty } from "../controls/Empty";
import { Status } from "../controls/Status";
import { elapsed, Time } from "../controls/Time";
import { useAwaited } from "./useAwaited";

const refreshMs = 3000;

export function loadRuns({ params, request }: LoaderFunctionArgs) {
  const cursor = new URL(request.url).searchParams.get("cursor") ?? undefined;
  return body(api.GET("/runs", { params: { query: { graph: params.name, cursor } } }));
}

/** What a run ran. */
export function sourceOf({ scripted, version }: Pick<Run, "scripted" | "version">): string {
  return scripted ? "Scripted" : version ? `Version ${version}` : "Draft";
}

export function RunsPage() {
  const { runs, next_cursor } = useLoaderData<typeof loadRuns>();
  const { revalidate, state } = useRevalidator();
  useEffect(() => {
    if (state !== "idle") return;
    const timer = setInterval(() => {
      if (!document.hidden) void revalidate();
    }, refreshMs);
    return () => clearInterval(timer);
  }, [revalidate, state]);

  return (
    <main className="page">
      <header className="page-title">
        <h2>Runs</h2>
      </header>
      {runs.length === 0 ? (
        <Empty title="No runs yet">
          <p>Choose Run to try the draft. Runs started through the API show here too.</p>
        </Empty>
      ) : (
        <ul className="rows runs" aria-label="Runs">
          {runs.map((run) => (
            <Row key={run.id} run={run} />
          ))}
        </ul>
      )}
      {next_cursor && (
        <p>
          <Link to={`?cursor=${encodeURIComponent(next_cursor)}`}>Older runs</Link>
        </p>
      )}
    </main>
  );
}

function Row({ run }: { run: RunSummary }) {
  const awaited = useAwaited(run.id, run.status === "waiting");
  const until = awaited?.person ? undefined : awaited?.until;
  return (
    <li>
      <Status status={run.status} timed={Boolean(until)} />
      <div>
        <Link to={runAddress(run)}>
          {sourceOf(run)} run <code className="faint">{run.id.slice(-8)}</code>
        </Link>
        {(run.user ?? run.conversation) && (
          <p className="help">{[run.user, run.conversation].filter(Boolean).join(" · ")}</p>
        )}
      </div>
      {run.retry_of && <span className="faint">retry of {run.retry_of.slice(-8)}</span>}
      {awaited?.person && <span className="faint">needs a decision</span>}
      {until && (
        <span className="faint">
          until <Time at={until} exact />
        </span>
      )}
      {run.finished_at && <span className="faint">{elapsed(run.created_at, run.finished_at)}</span>}
      <Time at={run.created_at} />
    </li>
  );
}
