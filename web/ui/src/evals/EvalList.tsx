import { FlaskConical } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { api, body } from "../api/client";
import { Dialog } from "../controls/Dialog";
import { Empty } from "../controls/Empty";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { useLoaded } from "../controls/useLoaded";
import { useMay } from "../team/role";
import { EvalForm } from "./EvalForm";
import { evalsAddress, rateText, titleOf } from "./evals";
import { EvalStatus } from "./EvalStatus";

export function EvalList({ name, cursor }: { name: string; cursor?: string }) {
  const [starting, setStarting] = useState(false);
  const builds = useMay("builder");
  const close = () => setStarting(false);
  const { value, error } = useLoaded(
    () => body(api.GET("/graphs/{name}/evals", { params: { path: { name }, query: { cursor } } })),
    ({ evals }) => (evals.some(({ status }) => status === "running") ? 2000 : undefined),
  );
  return (
    <>
      <header className="page-title">
        <div>
          <h2>Evals</h2>
          <p>Run the graph over a data set. Models and reads are live, and no write is sent.</p>
        </div>
        {builds && (
          <button className="primary" onClick={() => setStarting(true)}>
            <FlaskConical /> New eval
          </button>
        )}
      </header>
      {error && <Notice tone="bad">{error}</Notice>}
      {value?.evals.length === 0 && (
        <Empty title="No evals yet">
          <p>
            {builds ? "Choose New eval, and bring" : "A builder can start one, with"} a CSV or JSON Lines file that has
            a column for each input field, and one named <code>expected</code>.
          </p>
        </Empty>
      )}
      {Boolean(value?.evals.length) && (
        <ul className="rows" aria-label="Evals">
          {value?.evals.map((one) => (
            <li key={one.id}>
              <EvalStatus of={one} />
              <div>
                <Link to={evalsAddress(name, one.id)}>{titleOf(one)}</Link>
                <p className="help">{one.summary.versions.map(rateText).join(" against ")}</p>
              </div>
              <span className="faint">
                {one.summary.finished} of {one.summary.rows} rows
              </span>
              <Time at={one.created_at} />
            </li>
          ))}
        </ul>
      )}
      {value?.next_cursor && (
        <p>
          <Link to={`?cursor=${encodeURIComponent(value.next_cursor)}`}>Older evals</Link>
        </p>
      )}
      {starting && (
        <Dialog title="New eval" close={close} wide>
          <EvalForm name={name} cancel={close} />
        </Dialog>
      )}
    </>
  );
}
