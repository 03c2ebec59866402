import { Plus, Workflow } from "lucide-react";
import { useState } from "react";
import { Link, useLoaderData } from "react-router";
import { graphAddress } from "../addresses";
import { api, body } from "../api/client";
import type { GraphSummary } from "../api/contract";
import { Empty } from "../controls/Empty";
import { Time } from "../controls/Time";
import { useMay } from "../team/role";
import { DeleteGraph, Examples } from "./Examples";
import { Guide, loadGuide } from "./Guide";
import { ImportGraph } from "./ImportGraph";
import { NewGraphDialog, type Starter } from "./NewGraphDialog";

export async function loadGraphs() {
  const [{ graphs }, { connections }, runs] = await Promise.all([
    body(api.GET("/graphs")),
    body(api.GET("/connections")),
    loadGuide(),
  ]);
  return { graphs, connections, runs };
}

/** A list of more graphs than this has a search. */
const scannable = 6;

export function GraphsPage() {
  const { graphs, connections, runs } = useLoaderData<typeof loadGraphs>();
  const [creating, setCreating] = useState<Starter>();
  const [search, setSearch] = useState("");
  const may = useMay("builder");
  const own = graphs.filter((graph) => !graph.example);
  const found = own.filter(({ name, description }) =>
    `${name} ${description}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  return (
    <main className="page">
      <title>Graphs · Tenon</title>
      {runs && (
        <Guide graphs={graphs} connections={connections} runs={runs} makeAssistant={() => setCreating("assistant")} />
      )}
      <section aria-label="Your graphs">
        <header className="page-title">
          <h1>Your graphs</h1>
          <div className="graph-tools">
            {(own.length > scannable || search) && (
              <input
                type="search"
                aria-label="Search graphs"
                placeholder="Search"
                value={search}
                onChange={({ target }) => setSearch(target.value)}
              />
            )}
            {may && <ImportGraph />}
            {may && (
              <button className={runs ? undefined : "primary"} onClick={() => setCreating("empty")}>
                <Plus /> New graph
              </button>
            )}
          </div>
        </header>
        {own.length === 0 ? (
          <Empty title="No graphs of your own yet">
            <p>
              {may
                ? "Choose New graph, or open an example and change it."
                : "A builder can make one. Until then, look at an example."}
            </p>
          </Empty>
        ) : found.length === 0 ? (
          <Empty title="No graph matches">
            <p>Try a word from its name or its description.</p>
          </Empty>
        ) : (
          <ul className="rows">
            {found.map((graph) => (
              <Row key={graph.name} graph={graph} />
            ))}
          </ul>
        )}
      </section>
      <Examples graphs={graphs.filter((graph) => graph.example)} />
      {creating && <NewGraphDialog from={creating} connections={connections} close={() => setCreating(undefined)} />}
    </main>
  );
}

function Row({ graph: { name, description, version, updated_at } }: { graph: GraphSummary }) {
  return (
    <li>
      <span className="graph-icon">
        <Workflow />
      </span>
      <div>
        <Link to={graphAddress(name)}>{name}</Link>
        <p className="help">{description}</p>
      </div>
      <span className={version ? "badge good" : "badge plain"}>{version ? `version ${version}` : "draft"}</span>
      <Time at={updated_at} />
      <DeleteGraph name={name} />
    </li>
  );
}
