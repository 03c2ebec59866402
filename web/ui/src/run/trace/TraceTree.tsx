import {
  useEffect,
  useEffectEvent,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
} from "react";
import { own } from "../../json";
import { useFollowing, useFollowingStore } from "../following";
import { pickedSpan } from "./picks";
import { revealing, rowsOf, type Folding, type Row } from "./rows";
import type { Scale } from "./scale";
import { rowHeight, SpanRow, stretch } from "./SpanRow";
import type { Span, Trace } from "./spans";

interface Props {
  trace: Trace;
  scale: Scale;
  now: number;
  /** Its height is at most this, which says how many rows to draw. */
  height: number;
  folding: Folding;
  setFolding: (folding: Folding) => void;
  pick: (span: Span | undefined) => void;
}

/** How many rows are drawn beyond each edge of the view. */
const spare = 8;

/** The spans as a tree that draws only the rows in view. Selection follows the arrow keys. */
export function TraceTree({ trace, scale, now, height, folding, setFolding, pick }: Props) {
  const store = useFollowingStore();
  const picked = useFollowing(pickedSpan);
  const streams = useFollowing((following) => following.streams);
  const resting = useFollowing(({ run }) => run.status === "waiting");
  const rows = useMemo(() => rowsOf(trace.root, folding), [trace, folding]);
  const active = useMemo(() => rows.findIndex(({ span }) => span === picked), [rows, picked]);
  const [top, setTop] = useState(0);
  const id = useId();
  const view = useRef<HTMLDivElement>(null);

  const hidden = active < 0 ? picked : undefined;
  const reveal = useEffectEvent(() => hidden && setFolding(revealing(folding, hidden)));
  useLayoutEffect(() => reveal(), [picked]);
  const scrollToActive = useEffectEvent(() => {
    if (!view.current || active < 0) return;
    const { scrollTop, clientHeight } = view.current;
    // A row that is in view stays put, or a double click would end on another. Any other gets a row to spare.
    if (active * rowHeight >= scrollTop && (active + 1) * rowHeight <= scrollTop + clientHeight) return;
    const least = (active + 2) * rowHeight - clientHeight;
    view.current.scrollTop = Math.min((active - 1) * rowHeight, Math.max(scrollTop, least));
  });
  useLayoutEffect(() => scrollToActive(), [picked, hidden]);

  // A run that is going on keeps its newest row in view, until the user scrolls away or picks one.
  const follows = useRef(!store.getState().run.finished_at);
  const follow = useEffectEvent(() => follows.current && !picked && view.current?.scrollTo(0, rows.length * rowHeight));
  useEffect(() => void follow(), [trace]);

  function toggle({ span, expanded }: Row) {
    if (expanded !== undefined) setFolding({ ...folding, steps: new Map(folding.steps).set(span.step, !expanded) });
  }

  function onKeyDown(event: KeyboardEvent) {
    const row = rows[active];
    const go = (index: number) => pick(rows[Math.max(0, Math.min(index, rows.length - 1))]?.span);
    const page = Math.floor(event.currentTarget.clientHeight / rowHeight) - 1;
    const moves: Partial<Record<string, () => void>> = {
      ArrowDown: () => go(active + 1),
      ArrowUp: () => go(active - 1),
      PageDown: () => go(active + page),
      PageUp: () => go(active - page),
      Home: () => go(0),
      End: () => go(rows.length),
      ArrowRight: () => (row?.expanded === false ? toggle(row) : go(active + Number(row?.expanded ?? 0))),
      ArrowLeft: () => (row?.expanded ? toggle(row) : row && row.level > 1 && pick(row.span.parent)),
      Enter: () => row && toggle(row),
      Escape: () => pick(undefined),
    };
    if (!moves[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    moves[event.key]?.();
  }

  // When rows are folded away, top is past the end until the next scroll event.
  const first = Math.max(0, Math.floor(Math.min(top, rows.length * rowHeight - height) / rowHeight) - spare);
  const drawn = new Set(Array.from({ length: Math.ceil(height / rowHeight) + 2 * spare }, (_, i) => first + i));
  const streamOf = (span: Span) => (span.agent && !span.ending ? own(streams, span.path) : undefined);
  return (
    <div
      ref={view}
      className="trace-tree"
      role="tree"
      aria-label="Steps"
      aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
        follows.current = !trace.root.ending && scrollHeight - scrollTop - clientHeight < 2 * rowHeight;
        setTop(scrollTop);
      }}
    >
      <div role="none" style={{ height: rows.length * rowHeight }}>
        <div className="span trace-folds" aria-hidden>
          <span className="span-line">
            {scale.folds.map(({ from, to }) => (
              <span key={from} style={stretch(scale, from, to)} />
            ))}
          </span>
        </div>
        {[...drawn.add(active)].map((index) => {
          const row = rows[index];
          return (
            row && (
              <SpanRow
                key={row.span.step}
                id={`${id}-${index}`}
                {...{ row, index, scale, now, resting }}
                stream={streamOf(row.span)?.text}
                selected={index === active}
                pick={() => pick(row.span)}
                toggle={() => toggle(row)}
              />
            )
          );
        })}
      </div>
    </div>
  );
}
