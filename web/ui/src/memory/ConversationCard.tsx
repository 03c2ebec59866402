import { ChevronRight } from "lucide-react";
import { Link } from "react-router";
import { runAddress } from "../addresses";
import type { Remembered } from "../api/contract";
import { forget } from "../api/memory";
import { Time } from "../controls/Time";
import { Value } from "../controls/Value";
import { counted } from "../controls/words";
import { asText } from "../json";
import type { Conversation } from "./conversations";
import { ForgetButton } from "./ForgetButton";

interface Props {
  graph: string;
  conversation: Conversation;
  /** The ids of the runs that have not ended. */
  pending: readonly string[];
}

export function ConversationCard({ graph, conversation: { name, user, turns }, pending }: Props) {
  const title = `conversation ${name}${user ? ` of ${user}` : ""}`;
  return (
    <article className="conversation" aria-label={title}>
      <header>
        <h4>{name}</h4>
        <span className="help">
          {user ? `User ${user}` : "No user"} · {counted(turns.length, "turn")}
        </span>
        <ForgetButton
          name={title}
          consequence="Its turns are forgotten, with the lessons and notes that belong to it alone."
          action={() => forget(graph, { conversation: name, user })}
        />
      </header>
      <ol>
        {turns.map(({ run, at, pieces, interrupted }, i) => (
          <li key={run} className="entry">
            <header>
              <Link to={runAddress({ graph, id: run })}>Turn {i + 1}</Link>
              {interrupted && <span className="badge bad">interrupted</span>}
              {pending.includes(run) && <span className="badge warn">pending</span>}
              <span className="help">
                <Time at={at} />
              </span>
              <ForgetButton
                name={`turn ${i + 1}`}
                consequence="Later turns will not see it."
                action={() => forget(graph, { kind: "turn", run })}
              />
            </header>
            {/* Several agents of a graph each keep their own side of a turn. */}
            {[...new Set(pieces.map(({ node }) => node))].flatMap((agent) =>
              pieces.filter(({ node }) => node === agent).map((piece) => <Speech key={piece.id} piece={piece} />),
            )}
          </li>
        ))}
      </ol>
    </article>
  );
}

function Speech({ piece: { node = "", speech } }: { piece: Remembered }) {
  if (!speech) return null;
  const { role, text, tool, args, failed } = speech;
  return (
    <div className="speech" data-role={role}>
      <span className="faint">{role === "user" ? `To ${node}` : role === "tool" ? `${node} calls` : node}</span>
      {role === "tool" ? (
        <details className="fold">
          <summary>
            <ChevronRight /> <b>{tool}</b> <code className="faint">{asText(args)}</code>
            {failed && <span className="badge bad">failed</span>}
          </summary>
          <Value value={text} />
        </details>
      ) : (
        <p className={failed ? "problem bad" : undefined}>{text}</p>
      )}
    </div>
  );
}
