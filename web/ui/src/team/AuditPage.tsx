import { Link, useLoaderData, useSearchParams, type LoaderFunctionArgs } from "react-router";
import { api, body } from "../api/client";
import type { components } from "../api/schema";
import { Empty } from "../controls/Empty";
import { Labelled } from "../controls/Labelled";
import { Time } from "../controls/Time";
import { useQuery } from "../controls/useQuery";
import { actionName, deeds } from "./deeds";

export async function loader({ request }: LoaderFunctionArgs) {
  const search = new URL(request.url).searchParams;
  const [actor, action, cursor] = ["actor", "action", "cursor"].map((name) => search.get(name) || undefined);
  const [page, { people }] = await Promise.all([
    body(api.GET("/audit", { params: { query: { actor, action, cursor } } })),
    body(api.GET("/people")),
  ]);
  return { ...page, people };
}

export function Component() {
  const { entries, next_cursor, people } = useLoaderData<typeof loader>();
  const [search] = useSearchParams();
  // Those who have left, and keys, are offered while the page shows them.
  const actors = [...people.map(({ email }) => email), ...entries.map(({ actor }) => actor)].sort();
  const actions = [...Object.keys(deeds), ...entries.map(({ action }) => action)].sort();
  const page = (cursor: string) => `?${new URLSearchParams({ ...Object.fromEntries(search), cursor })}`;
  return (
    <main className="page team">
      <title>Audit log · Tenon</title>
      <header className="page-title">
        <div>
          <h1>Audit log</h1>
          <p>Who published, decided, or changed a connection, a key or a person.</p>
        </div>
      </header>
      <div className="team-filters">
        <Filter label="Who" name="actor" all="Anyone" values={actors} word={(actor) => actor} />
        <Filter label="What" name="action" all="Anything" values={actions} word={actionName} />
      </div>
      {entries.length === 0 ? (
        <Empty title="No such entries">
          <Link to="/audit">Show everything</Link>
        </Empty>
      ) : (
        <ol className="rows" aria-label="Entries">
          {entries.map((entry) => (
            <Entry key={entry.id} entry={entry} />
          ))}
        </ol>
      )}
      <p className="actions">
        {search.get("cursor") && <Link to={page("")}>Newest</Link>}
        {next_cursor && <Link to={page(next_cursor)}>Older</Link>}
      </p>
    </main>
  );
}

interface FilterProps {
  label: string;
  name: string;
  all: string;
  values: string[];
  word: (value: string) => string;
}

function Filter({ label, name, all, values, word }: FilterProps) {
  const [query, change] = useQuery();
  const chosen = query.get(name) ?? "";
  const choose = (value: string) => change({ [name]: value, cursor: "" });
  return (
    <Labelled label={label}>
      {(control) => (
        <select {...control} value={chosen} onChange={(event) => choose(event.target.value)}>
          {[...new Set(["", ...values, chosen])].map((value) => (
            <option key={value} value={value}>
              {value ? word(value) : all}
            </option>
          ))}
        </select>
      )}
    </Labelled>
  );
}

function Entry({ entry }: { entry: components["schemas"]["AuditEntry"] }) {
  const { at, actor, owner, action, subject, detail, address } = entry;
  const ofOneself = /^(person\.(joined|password_changed)|session\.)/.test(action);
  return (
    <li>
      <div>
        <b>{actor}</b> {deeds[action] ?? action} {!ofOneself && <b>{subject}</b>}
        <p className="help">{[detail, owner && `a key of ${owner}`, address].filter(Boolean).join(" · ")}</p>
      </div>
      <Time at={at} exact />
    </li>
  );
}
