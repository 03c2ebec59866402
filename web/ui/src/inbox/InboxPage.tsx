import { CircleHelp, Hand } from "lucide-react";
import { NavLink, Outlet, useParams } from "react-router";
import { questionAddress } from "../addresses";
import type { QuestionHeading } from "../api/contract";
import { Empty } from "../controls/Empty";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { sourceOf } from "../run/source";
import { readInbox, useInbox } from "./inbox";

/** The list of open questions, beside the one that is chosen. A narrow screen shows one of the two. */
export function InboxPage() {
  const { questions, more, pages, error } = useInbox();
  const chosen = Boolean(useParams().question);
  return (
    <main className={chosen ? "page inbox chosen" : "page inbox"}>
      <title>{questions?.length ? `(${questions.length}) Inbox · Tenon` : "Inbox · Tenon"}</title>
      <header className="page-title">
        <div>
          <h1>Inbox</h1>
          <p>Approvals, and writes that may or may not have arrived, from every graph.</p>
        </div>
      </header>
      {error && <Notice tone="warn">This may be out of date. {error}</Notice>}
      {questions?.length === 0 && !more && !chosen ? (
        <Empty title="Nothing waits for a decision">
          <p>When a run needs a person, it shows here and is counted beside Inbox. You can leave this page open.</p>
        </Empty>
      ) : (
        <div className="inbox-panes">
          <div className="inbox-list">
            {questions?.length === 0 ? (
              <p className="inbox-hint">Nothing else waits.</p>
            ) : (
              questions && (
                <ul className="rows" aria-label="Questions">
                  {questions.map((question) => (
                    <Row key={`${question.run.id}/${question.id}`} question={question} />
                  ))}
                </ul>
              )
            )}
            {more && <button onClick={() => void readInbox(pages + 1)}>Show older questions</button>}
          </div>
          {chosen ? <Outlet /> : questions && <p className="inbox-hint">Choose a question to see it in full.</p>}
        </div>
      )}
    </main>
  );
}

function Row({ question: { run, id, kind, node, gist, asked_at } }: { question: QuestionHeading }) {
  const approval = kind === "approval";
  return (
    <li>
      <NavLink to={questionAddress(run.id, id)}>
        {approval ? <Hand /> : <CircleHelp />}
        <b>{approval ? `Approve ${node}` : `Did ${node} arrive?`}</b>
        <Time at={asked_at} />
        <span className="help">{[run.graph, sourceOf(run), run.user].filter(Boolean).join(" · ")}</span>
        <span className="inbox-gist">{gist}</span>
      </NavLink>
    </li>
  );
}
