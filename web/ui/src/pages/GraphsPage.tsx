import { Play, Plus } from "lucide-react";
import { useState } from "react";
import { Link, useLoaderData } from "react-router";
import { graphAddress } from "../addresses";
import { api, body } from "../api/client";
import type { GraphSummary } from "../api/contract";
import { DeleteButton } from "../controls/DeleteButton";
import { Empty } from "../controls/Empty";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { usePlay } from "../run/Cases";
import { ImportGraph } from "./ImportGraph";
import { NewGraphDialog } from "./NewGraphDialog";

export function loadGraphs() {
  return body(api.GET("/graphs"));
}

export function GraphsPage() {
  const { graphs } = useLoaderData<typeof loadGraphs>();
  const [creating, setCreating] = useState(false);
  const examples = graphs.filter((graph) => graph.example);
  const others = graphs.filter((graph) => !graph.example);
  const newcomer = others.length === 0 && examples.length > 0;
  const create = (
    <div className="actions">
      <ImportGraph />
      <button onClick={() => setCreating(true)}>
        <Plus /> New graph
      </button>
    </div>
  );
  const shelf = examples.length > 0 && (
    <section aria-label="Examples">
      <header className="page-title">
        <div>
          {newcomer ? <h1>See an agent at work</h1> : <h2>Examples</h2>}
          <p>Play an example. It is scripted, so it needs no model, key or network, and you make the decisions.</p>
        </div>
        {newcomer && create}
      </header>
      <div className="examples">
        {examples.map((graph, i) => (
          <Example key={graph.name} graph={graph} first={i === 0} />
        ))}
      </div>
    </section>
  );
  // The examples come first only until there is a graph of one's own.
  return (
    <main className="page">
      <title>Graphs · Tenon</title>
      {newcomer && shelf}
      <section aria-label="Your graphs">
        <header className="page-title">
          {newcomer ? <h2>Your graphs</h2> : <h1>Your graphs</h1>}
          {!newcomer && create}
        </header>
        {others.length === 0 ? (
          <Empty title="No graphs of your own yet">
            <p>Choose New graph, above, to start from an empty canvas.</p>
          </Empty>
        ) : (
          <ul className="rows">
            {others.map((graph) => (
              <li key={graph.name}>
                <div>
                  <Link to={graphAddress(graph.name)}>{graph.name}</Link>
                  <p className="help">{graph.description}</p>
                </div>
                <span className={graph.version ? "badge good" : "badge plain"}>
                  {graph.version ? `version ${graph.version}` : "draft"}
                </span>
                <Time at={graph.updated_at} />
                <DeleteGraph name={graph.name} />
              </li>
            ))}
          </ul>
        )}
      </section>
      {!newcomer && shelf}
      {creating && <NewGraphDialog close={() => setCreating(false)} />}
    </main>
  );
}

function Example({ graph: { name, description, cases }, first }: { graph: GraphSummary; first: boolean }) {
  const { play, busy, error } = usePlay({ graph: name });
  return (
    <article className={first ? "card stack first" : "card stack"} aria-label={name}>
      <header className="panel-title">
        <h2>{name}</h2>
        {first && <span className="badge good">Start here</span>}
        <DeleteGraph name={name} />
      </header>
      <p>{description}</p>
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="actions">
        <button className={first ? "primary large" : "small"} disabled={busy} onClick={() => play(cases[0] ?? "")}>
          <Play /> Play
        </button>
        <Link to={graphAddress(name)}>Open in the editor</Link>
      </div>
    </article>
  );
}

function DeleteGraph({ name }: { name: string }) {
  return (
    <DeleteButton
      name={name}
      consequence="Its draft, its cases and its versions are deleted, and calls to it will fail."
      action={() => api.DELETE("/graphs/{name}", { params: { path: { name } } })}
    />
  );
}
