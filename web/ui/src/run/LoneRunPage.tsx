import { Link, replace, type LoaderFunctionArgs } from "react-router";
import { runAddress } from "../addresses";
import { api, body } from "../api/client";
import { getRun } from "../api/runs";
import { Mark } from "../pages/Mark";
import { followingOf, RunPage } from "./RunPage";

/** Goes on to the run's page among its graph's, if that graph is stored. */
export async function loadLoneRun({ params: { id = "" } }: LoaderFunctionArgs) {
  const [run, { graphs }] = await Promise.all([getRun(id), body(api.GET("/graphs"))]);
  return graphs.some(({ name }) => name === run.graph) ? replace(runAddress(run)) : followingOf(id, run);
}

/** The page of a run that was started from a file, or whose graph has been deleted. */
export function LoneRunPage() {
  return (
    <div className="workspace">
      <title>Run · Tenon</title>
      <header className="bar">
        <Link to="/runs" className="brand">
          <Mark /> Runs
        </Link>
        <span className="faint">/</span>
        <h1>A run of a graph that is not stored here</h1>
      </header>
      <RunPage />
    </div>
  );
}
