import { Link } from "react-router";
import type { ListedRun } from "../../api/contract";
import { Status } from "../../controls/Status";
import { elapsed, Time } from "../../controls/Time";
import { sourceOf } from "../source";

interface Props {
  run: ListedRun;
  address: string;
  withGraph: boolean;
}

export function RunRow({ run, address, withGraph }: Props) {
  const whose = [run.user, run.conversation].filter(Boolean).join(" · ");
  return (
    <li>
      <Status status={run.status} timed={Boolean(run.wakes_at)} />
      <div>
        <p className="run-name">
          <Link to={address}>
            {withGraph && `${run.graph} · `}
            {sourceOf(run)} run <code className="faint">{run.id.slice(-8)}</code>
          </Link>
          {run.retry_of && <span className="help">retry of {run.retry_of.slice(-8)}</span>}
          {run.questions && (
            <span className="problem warn">
              needs {run.questions > 1 ? `${run.questions} decisions` : "a decision"}
            </span>
          )}
          {run.wakes_at && (
            <span className="help">
              until <Time at={run.wakes_at} exact />
            </span>
          )}
        </p>
        {run.gist && <p className="help">{run.gist}</p>}
        {run.failure && <p className="problem bad">{run.failure}</p>}
      </div>
      <span className="faint whose" title={whose}>
        {whose}
      </span>
      <span className="faint took">{run.finished_at && elapsed(run.created_at, run.finished_at)}</span>
      <Time at={run.created_at} />
    </li>
  );
}
