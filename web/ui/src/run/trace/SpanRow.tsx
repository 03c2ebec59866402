import {
  ArrowDownToLine,
  Bot,
  Box,
  ChevronRight,
  CircleHelp,
  Clock,
  Hand,
  Layers,
  LoaderCircle,
  RefreshCw,
  Scale as Scales,
  Send,
  Sparkles,
  Wrench,
  X,
} from "lucide-react";
import type { CSSProperties } from "react";
import { duration } from "../../controls/Time";
import { whole } from "../../controls/words";
import { at } from "../../json";
import { ReasonBadge } from "../agent/ReasonBadge";
import { briefCost, usageText } from "../usage";
import { noteOf } from "./notes";
import type { Row } from "./rows";
import type { Scale } from "./scale";
import { isOpen, type Kind, type Span } from "./spans";

const looks: Record<Kind, [icon: typeof Box, tone: string]> = {
  node: [Box, "plain"],
  item: [Layers, "plain"],
  round: [RefreshCw, "plain"],
  model: [Sparkles, "info"],
  judge: [Scales, "good"],
  tool: [Wrench, "tool"],
  read: [ArrowDownToLine, "tool"],
  write: [Send, "tool"],
  question: [Hand, "warn"],
  wait: [Clock, "info"],
};

function lookOf(span: Span, running: boolean): [icon: typeof Box, tone: string] {
  const [icon, tone] = looks[span.kind];
  if (span.ending === "failed") return [X, "bad"];
  if (span.ending === "in_doubt") return [CircleHelp, "warn"];
  if (running && span.kind !== "question" && span.kind !== "wait") return [LoaderCircle, tone];
  return [span.agent ? Bot : icon, tone];
}

export const rowHeight = 26;
const percent = (share: number) => `${(100 * share).toFixed(2)}%`;

/** The place of a stretch of time on the timeline. */
export function stretch({ place }: Scale, from: number, to: number): CSSProperties {
  return { left: percent(place(from)), width: percent(place(to) - place(from)) };
}

interface Props {
  id: string;
  row: Row;
  index: number;
  scale: Scale;
  /** Where spans that are still open end. */
  now: number;
  /** The whole run waits. */
  resting: boolean;
  /** Text that its model is writing. */
  stream: string | undefined;
  selected: boolean;
  pick: () => void;
  toggle: () => void;
}

export function SpanRow({ id, row, index, scale, now, resting, stream, selected, pick, toggle }: Props) {
  const { span, level, place, expanded } = row;
  const open = isOpen(span);
  const [Icon, tone] = lookOf(span, open && !resting);
  const end = open ? Math.max(now, span.end) : span.end;
  const ran = !span.carried && span.ending !== "skipped";
  const standing = open ? (resting ? "waiting" : "running") : span.ending?.replace("_", " ");
  const tokens = Number(at(span.usage, "input_tokens")) + Number(at(span.usage, "output_tokens"));
  const note = stream?.slice(-80) ?? noteOf(span);
  return (
    <div
      id={id}
      role="treeitem"
      className={`span ${tone}`}
      style={{ top: index * rowHeight, height: rowHeight }}
      data-kind={span.kind}
      data-idle={!ran || undefined}
      aria-label={[span.name, span.reason, span.carried && "carried", standing].filter(Boolean).join(", ")}
      aria-describedby={`${id}-note ${id}-took`}
      aria-level={level}
      aria-posinset={place}
      aria-setsize={span.parent?.children.length}
      aria-expanded={expanded}
      aria-selected={selected}
      onClick={pick}
      onDoubleClick={toggle}
    >
      <span className="span-name" style={{ paddingLeft: 14 * (level - 1) }}>
        <span
          className="span-twisty"
          onDoubleClick={(event) => event.stopPropagation()}
          onClick={(event) => {
            event.stopPropagation();
            toggle();
          }}
        >
          {expanded !== undefined && <ChevronRight />}
        </span>
        <Icon className={Icon === LoaderCircle ? "spin" : undefined} />
        <b title={span.name}>{span.name}</b>
        {span.reason && <ReasonBadge reason={span.reason} />}
        <span id={`${id}-note`} className="span-note" title={note}>
          {note}
        </span>
      </span>
      <span id={`${id}-took`} className="span-took">
        {ran && duration(end - span.start)}
      </span>
      <span className="span-tokens" title={span.calls > 0 ? usageText(span.usage) : undefined}>
        {span.calls > 0 && (span.usage == null ? "unknown" : whole.format(tokens))}
      </span>
      <span className="span-cost">{span.calls > 0 && briefCost(span.usage)}</span>
      <span className="span-line">
        {ran && <span className={open ? "span-bar open" : "span-bar"} style={stretch(scale, span.start, end)} />}
      </span>
    </div>
  );
}
