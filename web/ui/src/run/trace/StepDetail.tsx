import type { ReactNode } from "react";
import { Markdown } from "../../controls/Markdown";
import { Section } from "../../controls/Section";
import { Carried, Status } from "../../controls/Status";
import { duration } from "../../controls/Time";
import { Value } from "../../controls/Value";
import { asText, at } from "../../json";
import { AgentDetail } from "../agent/AgentDetail";
import { ReasonBadge } from "../agent/ReasonBadge";
import { useFollowing } from "../following";
import { Lines } from "../Journal";
import { usageText } from "../usage";
import { isOpen, traceOf, type Span } from "./spans";

/** The span that is picked in the trace, unless it is a node on the canvas. */
export function StepDetail({ step }: { step: string }) {
  const span = useFollowing(({ events }) => traceOf(events)).byStep.get(step);
  const resting = useFollowing(({ run }) => run.status === "waiting");
  if (!span) return null;
  const open = isOpen(span);
  const field = (key: string) => span.events.map(({ data }) => at(data, key)).findLast((value) => value != null);
  const text = span.kind === "model" && asText(field("text"));
  const facts = [
    span.step,
    !open && !span.carried && duration(span.end - span.start),
    span.calls > 0 && usageText(span.usage),
  ];
  return (
    <Section title="Selected step">
      <div className="entry">
        <p className="spread">
          <b>{span.name}</b>
          {span.reason && <ReasonBadge reason={span.reason} />}
          {span.carried && <Carried />}
          {span.kind !== "round" && <Status status={span.ending ?? (resting ? "waiting" : "running")} />}
        </p>
        <p className="help">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      {span.agent && <AgentDetail step={step} />}
      {text && (
        <Part title="Response">
          <div className="model-text">
            <Markdown text={text} />
          </div>
        </Part>
      )}
      {parts.map(
        ([key, title]) =>
          field(key) != null && (
            <Part key={key} title={title}>
              <Value value={field(key)} />
            </Part>
          ),
      )}
      <Part title="Its events">
        <Lines events={eventsOf(span)} brief={Boolean(text)} />
      </Part>
    </Section>
  );
}

const parts = [
  ["calls", "Tool calls"],
  ["args", "Arguments"],
  ["request", "Request"],
  ["result", "Result"],
] as const;

/** A round has few events of its own, so it is told with those of its calls. */
function eventsOf(span: Span) {
  const inner = span.kind === "round" ? span.children.flatMap(({ events }) => events) : [];
  return [...span.events, ...inner].sort((a, b) => (a.seq ?? 0) - (b.seq ?? 0));
}

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="entry" role="group" aria-label={title}>
      <h4>{title}</h4>
      {children}
    </div>
  );
}
