import { ArrowRight } from "lucide-react";
import { Link } from "react-router";
import { questionAddress } from "../addresses";
import type { QuestionRecord } from "../api/contract";
import { Notice } from "../controls/Notice";
import { Value } from "../controls/Value";
import { Preview } from "../run/Preview";
import { useMe } from "../team/role";
import { useInbox } from "./inbox";

const deeds = {
  approve: "approved this",
  reject: "rejected this",
  delivered: "said that it arrived",
  resend: "had it sent again",
  fail: "failed the node",
};

function outcomeOf({ standing, decision, by, pending }: QuestionRecord, me: string): string {
  if (decision)
    return `${by === me ? "You" : (by?.replace(/^key:/, "The API key ") ?? "Someone")} ${deeds[decision.decision]}.`;
  if (standing === "withdrawn") return "This is no longer asked: its run, or its part of the run, has ended.";
  return `No one decided in time, so it ${pending.form ? "timed out" : "counts as rejected"}.`;
}

/** What became of a question. `late` says that this user's own answer came after that. */
export function Settled({ record, late }: { record: QuestionRecord; late: boolean }) {
  const { run, pending, decision, by } = record;
  const me = useMe(({ email }) => email);
  const next = useInbox(({ questions }) =>
    questions?.find((other) => other.run.id !== run.id || other.id !== pending.id),
  );
  return (
    <section className="settled stack" aria-label={`What became of the question of ${pending.node}`}>
      <div role="status">
        <Notice tone={by === me && !late ? "good" : "info"}>
          <b>{outcomeOf(record, me)}</b> {late && "That came first, so your answer changed nothing."}
          {decision?.reason && <p>The reason: “{decision.reason}”</p>}
        </Notice>
      </div>
      {next && (
        <Link className="inbox-next" to={questionAddress(next.run.id, next.id)}>
          Next question <ArrowRight />
        </Link>
      )}
      {decision?.args != null && (
        <div className="entry">
          <h3>{pending.form ? "The form, as approved" : "The arguments, as edited"}</h3>
          <Value value={decision.args} />
        </div>
      )}
      <div className="entry">
        <h3>What {pending.node} asked about</h3>
        {pending.form ? (
          <p className="message" tabIndex={0}>
            {pending.reason}
          </p>
        ) : (
          <Preview request={pending.preview} />
        )}
      </div>
    </section>
  );
}
