import { ChevronRight, ChevronsLeft } from "lucide-react";
import { useState } from "react";
import { Link, useLoaderData, useNavigation, type LoaderFunctionArgs } from "react-router";
import { anyRunAddress, runAddress } from "../addresses";
import { api, body } from "../api/client";
import { listVersions } from "../api/graphs";
import { Empty } from "../controls/Empty";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { messageOf } from "../controls/useAction";
import { usePolling } from "../controls/usePolling";
import { useMay } from "../team/role";
import { FilterBar } from "./list/FilterBar";
import { filtersIn, findRuns, queryWith } from "./list/filters";
import { RunRow } from "./list/RunRow";

const refreshMs = 3000;

async function graphNames() {
  return (await body(api.GET("/graphs"))).graphs.map(({ name }) => name);
}

async function versionsOf(name: string) {
  const { versions } = await listVersions(name);
  return versions.map(({ version }) => version);
}

/** The runs of the graph in the path, or else of all graphs. */
export async function loadRuns({ params: { name }, request }: LoaderFunctionArgs) {
  const params = new URL(request.url).searchParams;
  const [filters, cursor] = [filtersIn(params), params.get("cursor") ?? undefined];
  const graph = name ?? filters.graph;
  const find = (signal?: AbortSignal) => findRuns({ ...filters, graph }, cursor, signal);
  const [page, graphs] = await Promise.all([find(request.signal), name ? undefined : graphNames()]);
  const stored = (other: string) => graphs?.includes(other) ?? true;
  return { filters, cursor, page, find, graphs, stored, versions: stored(graph) ? await versionsOf(graph) : [] };
}

type Loaded = Awaited<ReturnType<typeof loadRuns>>;

/** The page, kept fresh unless it took a search to find. */
function useFresh(loaded: Loaded) {
  const [fresh, setFresh] = useState<{ of: Loaded; page: Loaded["page"]; error?: string }>();
  const shown = fresh?.of === loaded ? fresh : { of: loaded, page: loaded.page };
  const cheap = !loaded.filters.search && loaded.page.reads === 1;
  usePolling(
    () =>
      loaded.find().then(
        (page) => setFresh({ of: loaded, page }),
        (error: unknown) => setFresh({ ...shown, error: messageOf(error) }),
      ),
    cheap ? refreshMs : undefined,
  );
  return shown;
}

export function RunsPage() {
  const loaded = useLoaderData<typeof loadRuns>();
  const { filters, cursor, graphs, versions, stored } = loaded;
  const { page, error } = useFresh(loaded);
  const loading = useNavigation().state !== "idle";
  const filtered = Object.values(filters).some(Boolean);
  const builds = useMay("builder");
  const Heading = graphs ? "h1" : "h2";
  const unsearched = page.searched_to && (
    <>
      Only the runs back to <Time at={page.searched_to} exact /> have been searched.
    </>
  );
  return (
    <main className="page runs-page">
      {graphs && <title>Runs · Tenon</title>}
      <header className="page-title">
        <Heading>Runs</Heading>
        {filtered && <Link to="?">Clear filters</Link>}
      </header>
      <FilterBar graphs={graphs} versions={versions} />
      {error && <Notice tone="warn">This list may be out of date. {error}</Notice>}
      {page.runs.length > 0 ? (
        <ul className="rows runs" aria-label="Runs" aria-busy={loading}>
          {page.runs.map((run) => (
            <RunRow
              key={run.id}
              run={run}
              address={stored(run.graph) ? runAddress(run) : anyRunAddress(run.id)}
              withGraph={Boolean(graphs)}
            />
          ))}
        </ul>
      ) : unsearched ? (
        <Empty title="No match so far">
          <p>Search older runs, or choose a time to start further back.</p>
        </Empty>
      ) : filtered || cursor ? (
        <Empty title={cursor ? "No older run matches" : "No run matches"}>
          <p>Try other words, or fewer filters. A user and a conversation must be given in full.</p>
        </Empty>
      ) : (
        <Empty title="No runs yet">
          <p>
            {!builds
              ? "A builder can start one"
              : graphs
                ? "Open a graph and choose Run"
                : "Choose Run to try the draft"}
            . Runs started through the API show here too.
          </p>
        </Empty>
      )}
      {(cursor ?? page.next_cursor) && (
        <nav className="pager" aria-label="Pages">
          {cursor && (
            <Link to={queryWith(filters)}>
              <ChevronsLeft /> Newest runs
            </Link>
          )}
          <p className="help">{unsearched}</p>
          {page.next_cursor && (
            <Link to={queryWith({ ...filters, cursor: page.next_cursor })}>
              {unsearched ? "Search older runs" : "Older runs"} <ChevronRight />
            </Link>
          )}
        </nav>
      )}
    </main>
  );
}
