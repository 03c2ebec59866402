import { LoaderCircle } from "lucide-react";
import { useEffect, useState } from "react";
import { Link } from "react-router";
import { runAddress } from "../addresses";
import type { Run } from "../api/contract";
import { Markdown } from "../controls/Markdown";
import { Status } from "../controls/Status";
import { elapsed } from "../controls/Time";
import { Value } from "../controls/Value";
import { counted } from "../controls/words";
import { Failure } from "../run/Outcome";
import { FollowingContext } from "../run/following";
import { useFollowed } from "./followed";
import { Obstacles } from "./TestOutcome";
import { type Turn } from "./trial";
import { useTrialStore } from "./useTrial";

export function ChatTurn({ turn: { said, run } }: { turn: Turn }) {
  return (
    <>
      <p className="said">{said}</p>
      <article className="answer" aria-label="Answer">
        {run.finished_at ? <Answer run={run} /> : <Answering run={run} />}
      </article>
    </>
  );
}

function Answer({ run }: { run: Run }) {
  const { output, error, effects, status, created_at, finished_at = created_at } = run;
  const counts = (["previewed", "delivered"] as const).flatMap((wanted) => {
    const count = effects.filter(({ status }) => status === wanted).length;
    return count > 0 ? [`${counted(count, "write")} ${wanted}`] : [];
  });
  return (
    <>
      {typeof output === "string" ? <Markdown text={output} /> : output != null && <Value value={output} />}
      {error && <Failure error={error} />}
      {status === "cancelled" && <Status status={status} />}
      <p className="help">
        {[elapsed(created_at, finished_at), ...counts].join(" · ")} · <Link to={runAddress(run)}>Open its run</Link>
      </p>
    </>
  );
}

function Answering({ run }: { run: Run }) {
  const [trial, following] = [useTrialStore(), useFollowed(run)];
  // The text of a response that has ended stays until the next, or the answer, takes its place.
  const [text, setText] = useState("");
  useEffect(
    () =>
      following.subscribe(({ streams, run }) => {
        const latest = Object.entries(streams).findLast(([node]) => !node.includes("/"));
        if (latest) setText(latest[1].text);
        trial.setState(({ chat }) => ({
          chat: chat && {
            ...chat,
            turns: chat.turns.map((turn) => (turn.run.id === run.id ? { ...turn, run } : turn)),
          },
        }));
      }),
    [following, trial],
  );
  return (
    <FollowingContext value={following}>
      {text && <Markdown text={text} />}
      <Obstacles />
      <p className="help">
        {run.status !== "waiting" && <LoaderCircle className="spin" />}{" "}
        {run.status === "waiting" ? "Waiting" : "Answering"} · <Link to={runAddress(run)}>Open its run</Link>
      </p>
    </FollowingContext>
  );
}
