import { ChevronLeft } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { Link, useLoaderData, useRouteError, type LoaderFunctionArgs } from "react-router";
import { anyRunAddress } from "../addresses";
import { api, body } from "../api/client";
import { getRun } from "../api/runs";
import { Details } from "../controls/Details";
import { Empty } from "../controls/Empty";
import { Notice } from "../controls/Notice";
import { Time } from "../controls/Time";
import { messageOf } from "../controls/useAction";
import { useLoaded } from "../controls/useLoaded";
import { usePolling } from "../controls/usePolling";
import { Value } from "../controls/Value";
import { Question } from "../run/Question";
import { sourceOf } from "../run/source";
import { readInbox } from "./inbox";
import { Settled } from "./Settled";

const refreshMs = 4000;

function readQuestion(id: string, question: string) {
  return body(api.GET("/runs/{id}/questions/{question}", { params: { path: { id, question } } }));
}

export function loadQuestion({ params: { run = "", question = "" } }: LoaderFunctionArgs) {
  return readQuestion(run, question);
}

/** One question, at an address of its own. Opening it decides nothing. */
export function QuestionPage() {
  const loaded = useLoaderData<typeof loadQuestion>();
  return <Detail key={`${loaded.run.id}/${loaded.pending.id}`} first={loaded} />;
}

function Detail({ first }: { first: Awaited<ReturnType<typeof loadQuestion>> }) {
  const [record, setRecord] = useState(first);
  const [late, setLate] = useState(false);
  const { run, pending, asked_at, standing } = record;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus(), [standing]);

  async function read() {
    const now = await readQuestion(run.id, pending.id);
    // A read that began before the decision may end after it.
    setRecord((known) => (known.standing === "open" ? now : known));
    if (now.standing !== "open") void readInbox();
  }
  // The inbox says so if the server is out of reach.
  const refresh = () => read().catch(() => undefined);
  usePolling(refresh, standing === "open" ? refreshMs : undefined);

  function answered(refusal: string | undefined) {
    setLate(refusal !== undefined);
    return refresh();
  }
  const whose = [run.user && `User ${run.user}`, run.conversation && `Conversation ${run.conversation}`];
  return (
    <article className="inbox-detail stack">
      <Back />
      <header className="entry">
        <h2 ref={heading} tabIndex={-1}>
          {run.graph}
        </h2>
        <p className="help">
          <Link to={anyRunAddress(run.id)}>
            {sourceOf(run)} run {run.id.slice(-8)}
          </Link>
          {whose.map((text) => text && ` · ${text}`)} · Asked <Time at={asked_at} />
        </p>
      </header>
      {run.scripted && <Notice tone="info">This run is scripted, so nothing leaves this server.</Notice>}
      {standing === "open" && !run.scripted && run.version === 0 && run.trial?.writes !== "preview" && (
        <Notice tone="warn">This run of the draft is real: what you approve is sent.</Notice>
      )}
      {standing === "open" ? (
        <Question run={run.id} pending={pending} answered={answered} />
      ) : (
        <Settled record={record} late={late} />
      )}
      <Given run={run.id} />
    </article>
  );
}

function Back() {
  return (
    <Link to="/inbox" className="inbox-back">
      <ChevronLeft /> All questions
    </Link>
  );
}

function Given({ run }: { run: string }) {
  const [open, setOpen] = useState(false);
  return (
    <Details title="The run’s input" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      {open && <Input id={run} />}
    </Details>
  );
}

function Input({ id }: { id: string }) {
  const { value: run, error } = useLoaded(() => getRun(id));
  return error ? <Notice tone="bad">{error}</Notice> : run && <Value value={run.input} />;
}

export function QuestionFailure() {
  return (
    <div className="inbox-detail stack">
      <Back />
      <Empty title="This question cannot be shown">
        <p role="alert">{messageOf(useRouteError())}</p>
      </Empty>
    </div>
  );
}
