import { Link, useRouteError } from "react-router";
import { Empty } from "../controls/Empty";
import { messageOf } from "../controls/useAction";

export function FailurePage() {
  const error = useRouteError();
  return (
    <main className="page">
      <Empty title={error ? "This page cannot be shown" : "There is no such page"}>
        {Boolean(error) && <p role="alert">{messageOf(error)}</p>}
        {Boolean(error) && <button onClick={() => location.reload()}>Load it again</button>}
        <Link to="/">Go to the graphs</Link>
      </Empty>
    </main>
  );
}
