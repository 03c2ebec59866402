import { ChevronRight, Plus } from "lucide-react";
import { useState, type CSSProperties, type KeyboardEvent } from "react";
import { toJson } from "../../json";
import { draggedPath, spell, type Path } from "../code/paths";
import type { Reading } from "./lookout";
import { pageSize, rowsOf, type Row } from "./rows";
import { summary } from "./summary";

interface Props {
  label: string;
  readings: readonly Reading[];
  /** Whether a reading is open to begin with. */
  opens: (reading: Reading) => boolean;
  /** Set if its paths are for a setting. */
  insert?: (path: Path) => void;
  leave?: () => void;
}

const marks = { run: "", pin: "pinned", skip: "skipped", failure: "failed", none: "no data yet" };

export function DataTree({ label, readings, opens, insert, leave }: Props) {
  const [counts, setCounts] = useState<ReadonlyMap<string, number>>(new Map());
  const [focused, setFocused] = useState<string>();
  const rows = rowsOf(readings, (row) => counts.get(row.id) ?? (row.level === 1 && opens(row.reading) ? pageSize : 0));
  const current = rows.find(({ id }) => id === focused) ?? rows[0];

  function toggle({ path, open, more }: Row) {
    const id = spell(path);
    setCounts(new Map(counts).set(id, more ? (counts.get(id) ?? pageSize) + pageSize : open ? 0 : pageSize));
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>, row: Row, i: number) {
    const go = (to: number) => (event.currentTarget.parentElement?.children[to] as HTMLElement | undefined)?.focus();
    const parent = rows.findLastIndex(({ level }, j) => j < i && level < row.level);
    const actions: Record<string, (() => void) | undefined> = {
      ArrowDown: () => go(i + 1),
      ArrowUp: () => go(i - 1),
      Home: () => go(0),
      End: () => go(rows.length - 1),
      ArrowRight: () => (row.open === false ? toggle(row) : go(i + 1)),
      ArrowLeft: () => (row.open ? toggle(row) : go(parent)),
      Enter() {
        if (row.more) go(i - 1); // This row is about to move, or to go.
        if (insert && !row.more) insert(row.path);
        else toggle(row);
      },
      Escape: leave,
    };
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actions[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  return (
    <div className="data-tree" role="tree" aria-label={label}>
      {rows.map((row, i) => {
        const { from, cut } = row.reading;
        const inserts = insert && !row.more;
        const mark = row.level === 1 && (marks[from] || (cut && "shortened"));
        return (
          <div
            key={row.id}
            role="treeitem"
            aria-level={row.level}
            aria-expanded={row.open}
            aria-selected={row === current}
            title={row.more ? undefined : row.id}
            tabIndex={row === current ? 0 : -1}
            style={{ "--level": row.level } as CSSProperties}
            draggable={inserts}
            onDragStart={({ dataTransfer }) => dataTransfer.setData(draggedPath, toJson(row.path))}
            onFocus={() => setFocused(row.id)}
            onClick={() => toggle(row)}
            onKeyDown={(event) => onKeyDown(event, row, i)}
          >
            <ChevronRight />
            <span className="key">{row.name}</span>
            {mark && <span className={`origin ${from}`}>{mark}</span>}
            <span className="value">
              {from !== "none" && from !== "skip" && !row.more && summary(row.value, row.open ? 20_000 : 80)}
            </span>
            {inserts && (
              <span
                className="insert"
                title={`Insert ${row.id}`}
                aria-hidden
                onClick={(event) => {
                  event.stopPropagation();
                  insert(row.path);
                }}
              >
                <Plus />
              </span>
            )}
          </div>
        );
      })}
    </div>
  );
}
