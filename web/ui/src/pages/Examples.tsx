import {
  Bike,
  BookOpen,
  Database,
  Headset,
  MessageCircle,
  Package,
  Play,
  ReceiptText,
  Rss,
  Ship,
  Siren,
  Workflow,
} from "lucide-react";
import { Link } from "react-router";
import { graphAddress } from "../addresses";
import { api } from "../api/client";
import type { GraphSummary } from "../api/contract";
import { DeleteButton } from "../controls/DeleteButton";
import { Notice } from "../controls/Notice";
import { own } from "../json";
import { usePlay } from "../run/Cases";
import { useMay } from "../team/role";
import { forgetTrial } from "../try/trial";

const icons = {
  "repair-desk": <Bike />,
  "support-triage": <Headset />,
  "feed-digest": <Rss />,
  "sql-analyst": <Database />,
  research: <BookOpen />,
  "invoice-mail": <ReceiptText />,
  "chat-bot": <MessageCircle />,
  "parcel-quote": <Package />,
  "on-call": <Siren />,
  "ferry-office": <Ship />,
};

export function Examples({ graphs }: { graphs: readonly GraphSummary[] }) {
  if (graphs.length === 0) return null;
  return (
    <section aria-label="Examples">
      <header className="page-title">
        <div>
          <h2>Examples</h2>
          <p>Each is scripted, so it plays with no model, key or network, and you make the decisions.</p>
        </div>
      </header>
      <div className="examples">
        {graphs.map((graph, i) => (
          <Example key={graph.name} graph={graph} first={i === 0} />
        ))}
      </div>
    </section>
  );
}

function Example({ graph: { name, description, cases }, first }: { graph: GraphSummary; first: boolean }) {
  const { play, busy, error } = usePlay({ graph: name });
  const may = useMay("builder");
  return (
    <article className={first ? "card stack first" : "card stack"} aria-label={name}>
      <header className="panel-title">
        <span className="graph-icon">{own(icons, name) ?? <Workflow />}</span>
        <h3>{name}</h3>
        {first && <span className="badge good">Start here</span>}
        <DeleteGraph name={name} />
      </header>
      <p>{description}</p>
      {error && <Notice tone="bad">{error}</Notice>}
      <div className="actions">
        {may && (
          <button className="small" disabled={busy} onClick={() => play(cases[0] ?? "")}>
            <Play /> Play
          </button>
        )}
        <Link to={graphAddress(name)}>Open in the editor</Link>
      </div>
    </article>
  );
}

export function DeleteGraph({ name }: { name: string }) {
  if (!useMay("builder")) return null;
  return (
    <DeleteButton
      name={name}
      consequence="Its draft, its cases and its versions are deleted, and calls to it will fail."
      action={() => api.DELETE("/graphs/{name}", { params: { path: { name } } }).then(() => forgetTrial(name))}
    />
  );
}
