import { useRef } from "react";
import { Link, useNavigate } from "react-router";
import { api, body } from "../api/client";
import { DeleteButton } from "../controls/DeleteButton";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { useAction } from "../controls/useAction";
import { useLoaded } from "../controls/useLoaded";
import { useMay } from "../team/role";
import { EvalChart } from "./EvalChart";
import { EvalRows } from "./EvalRows";
import { evalsAddress, titleOf, type Row } from "./evals";
import { EvalStatus } from "./EvalStatus";
import { EvalSummary } from "./EvalSummary";

/** Follows an eval while it runs, and asks only for the rows that it lacks. */
function useEval(path: { name: string; id: string }) {
  const known = useRef<Row[]>([]);
  return useLoaded(
    async () => {
      const info = await body(api.GET("/graphs/{name}/evals/{id}", { params: { path } }));
      let rows = known.current;
      while (rows.length < info.summary.finished) {
        const query = { after: rows.length };
        const page = await body(api.GET("/graphs/{name}/evals/{id}/rows", { params: { path, query } }));
        if (page.rows.length === 0) break;
        rows = [...rows, ...page.rows];
      }
      known.current = rows;
      return { info, rows };
    },
    ({ info }) => (info.status === "running" ? 500 : undefined),
  );
}

export function EvalReport({ name, id }: { name: string; id: string }) {
  const params = { path: { name, id } };
  const { value, error } = useEval(params.path);
  const cancelling = useAction();
  const builds = useMay("builder");
  const navigate = useNavigate();
  const failure = error ?? cancelling.error;
  const back = <Link to={evalsAddress(name)}>All evals</Link>;
  if (!value)
    return (
      failure && (
        <Notice tone="bad">
          {failure}. {back}
        </Notice>
      )
    );

  const { info, rows } = value;
  const { setup, summary, status } = info;
  const progress = `${summary.finished} of ${summary.rows} rows`;
  return (
    <div className="stack">
      <header className="page-title">
        <div>
          <h2>{titleOf(info)}</h2>
          <p>
            {back} · <Time at={info.created_at} /> · <span role="status">{progress}</span> <EvalStatus of={info} />
          </p>
        </div>
        {!builds ? null : status === "running" ? (
          <button onClick={() => cancelling.start(() => api.POST("/graphs/{name}/evals/{id}/cancel", { params }))}>
            Cancel
          </button>
        ) : (
          <DeleteButton
            worded
            name="this eval"
            consequence="Its results, and its copy of the rows, are deleted."
            action={() => api.DELETE("/graphs/{name}/evals/{id}", { params }).then(() => navigate(evalsAddress(name)))}
          />
        )}
      </header>
      {failure && <Notice tone="bad">{failure}</Notice>}
      {status === "running" && <progress aria-label="Rows finished" value={summary.finished} max={summary.rows} />}
      {(status === "interrupted" || status === "cancelled") && (
        <Notice tone="warn">
          {status === "interrupted" ? "Its server stopped" : "It was cancelled"} after {progress}. Slow rows are the
          likeliest to be missing.
        </Notice>
      )}
      {setup.notes.map((note) => (
        <Notice key={note} tone="info">
          {note}
        </Notice>
      ))}
      {rows.length > 0 && (
        <>
          <section className="card stack" aria-label="Summary">
            <EvalChart versions={summary.versions} />
            <EvalSummary totals={summary} checks={setup.settings.expect ?? []} />
          </section>
          <EvalRows rows={rows} totals={summary} />
        </>
      )}
    </div>
  );
}
