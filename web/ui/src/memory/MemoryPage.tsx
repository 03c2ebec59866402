import { Form, Link, useLoaderData, type LoaderFunctionArgs } from "react-router";
import { memoryAddress, runAddress } from "../addresses";
import { api, body } from "../api/client";
import type { Remembered } from "../api/contract";
import { forget, forgetOne, listMemory } from "../api/memory";
import { Empty } from "../controls/Empty";
import { Time } from "../controls/Time";
import { prettyJson } from "../json";
import { useMay } from "../team/role";
import { ConversationCard } from "./ConversationCard";
import { conversationsOf } from "./conversations";
import { EraseUser } from "./EraseUser";
import { ForgetButton } from "./ForgetButton";

export async function loadMemory({ params: { name: graph = "" }, request }: LoaderFunctionArgs) {
  const asked = new URL(request.url).searchParams;
  const user = asked.get("user") || undefined;
  const pages = Number(asked.get("pages")) || 1;
  const list = (kind: Remembered["kind"]) => listMemory(graph, { kind, user }, pages);
  async function runsThatAre(status: "queued" | "running" | "waiting") {
    const ids: string[] = [];
    let cursor: string | undefined;
    for (let page = 0; page < pages && (page === 0 || cursor); page++) {
      const found = await body(api.GET("/runs", { params: { query: { graph, user, status, cursor, limit: 200 } } }));
      ids.push(...found.runs.map(({ id }) => id));
      cursor = found.next_cursor;
    }
    return ids;
  }
  const [turns, lessons, notes, state, ...unended] = await Promise.all([
    list("turn"),
    list("lesson"),
    list("note"),
    list("state"),
    runsThatAre("queued"),
    runsThatAre("running"),
    runsThatAre("waiting"),
  ]);
  return { graph, user, pages, turns, lessons, notes, state, pending: unended.flat() };
}

/** What a graph's agents and state nodes keep between runs. */
export function MemoryPage() {
  const { graph, user, pages, turns, lessons, notes, state, pending } = useLoaderData<typeof loadMemory>();
  const mayErase = useMay("admin");
  const empty = [turns, lessons, notes, state].every(({ memories }) => memories.length === 0);
  const older = (
    <p className="older">
      <Link to={`?${new URLSearchParams({ user: user ?? "", pages: String(pages + 1) }).toString()}`}>
        Show older ones
      </Link>
    </p>
  );
  const kept = [
    ["Lessons", lessons],
    ["Notes", notes],
    ["State", state],
  ] as const;
  return (
    <main className="page memory">
      <header className="page-title">
        <div>
          <h2>Memory</h2>
          <p>What this graph’s agents and state nodes keep between runs. The record of a run keeps its own copy.</p>
        </div>
        <div className="actions">
          {!empty && (
            <ForgetButton
              worded
              name={user ? `all of ${user}` : "all memory"}
              consequence={`Every conversation, lesson, note and value of state of ${user ? "this user" : "this graph, whoever’s it is,"} is forgotten.`}
              action={() => forget(graph, user ? { user } : { all: true })}
            />
          )}
          {user && mayErase && <EraseUser key={user} user={user} />}
        </div>
      </header>
      <Form key={user} role="search">
        <input name="user" aria-label="User" placeholder="A user’s id" defaultValue={user} spellCheck={false} />
        <button>Filter</button>
        {user && <Link to={memoryAddress(graph)}>Show everyone</Link>}
      </Form>
      {empty && (
        <Empty title={user ? `Nothing is remembered of ${user}` : "Nothing is remembered"}>
          <p>
            Give a run a conversation to keep its turns, set an agent’s Memory for lessons and notes, or add a State
            node. Scripted runs leave nothing here, nor do test runs that preview their writes.
          </p>
        </Empty>
      )}
      {turns.memories.length > 0 && (
        <section className="stack" aria-label="Conversations">
          <h3>Conversations</h3>
          {conversationsOf(turns.memories).map((conversation) => (
            <ConversationCard key={conversation.key} graph={graph} conversation={conversation} pending={pending} />
          ))}
          {turns.more && older}
        </section>
      )}
      {kept.map(
        ([title, { memories, more }]) =>
          memories.length > 0 && (
            <section key={title} className="stack" aria-label={title}>
              <h3>{title}</h3>
              <ul className="rows">
                {memories.map((memory) => (
                  <Kept key={memory.id} graph={graph} kept={memory} />
                ))}
              </ul>
              {more && older}
            </section>
          ),
      )}
    </main>
  );
}

function Kept({ graph, kept }: { graph: string; kept: Remembered }) {
  const { id, kind, scope, node, user, conversation, run, created_at, memory } = kept;
  const whose = [node, user && `User ${user}`, conversation && `Conversation ${conversation}`].filter(Boolean);
  return (
    <li>
      <div>
        {kind === "state" ? (
          <>
            <p className="said code">
              <b>{memory?.key}</b>
            </p>
            <p className="said code">{prettyJson(memory?.value)}</p>
          </>
        ) : (
          <p className="said">{memory?.text ?? `This answer was rejected: ${memory?.answer ?? ""}`}</p>
        )}
        {memory?.request && <p className="help said">The request: {memory.request}</p>}
        <p className="help">{whose.join(" · ")}</p>
      </div>
      <span className="badge plain">{scope} scope</span>
      {run ? (
        <Link className="faint" title="The run that kept it" to={runAddress({ graph, id: run })}>
          <Time at={created_at} />
        </Link>
      ) : (
        <Time at={created_at} />
      )}
      <ForgetButton
        name={kind === "state" ? `the value of ${memory?.key ?? ""}` : `this ${kind}`}
        consequence={
          kind === "state" ? "Later runs will find the key empty, and take it as new." : "No later run will recall it."
        }
        action={() => forgetOne(graph, id)}
      />
    </li>
  );
}
