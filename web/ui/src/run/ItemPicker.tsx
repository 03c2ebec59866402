import { ChevronLeft, ChevronRight } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import type { NodeState } from "../api/contract";
import { Status } from "../controls/Status";
import { useFollowing } from "./following";
import { itemOf, tallyOf } from "./repeats";

interface Props {
  repeat: "item" | "turn";
  /** By path in the run. */
  states: ReadonlyMap<string, NodeState>;
  show: (path: string, state: NodeState | undefined) => ReactNode;
}

/** How many choices are listed on each side of the one that is picked. */
const reach = 100;

function indexesOf(path: string): number[] {
  return (path.match(/(?<=\[)\d+(?=\])/g) ?? []).map(Number);
}

/** Turns count from 1, as their frame's do. */
function nameOf(path: string, repeat: Props["repeat"]): string {
  const [index = 0, inner] = indexesOf(path);
  return repeat === "turn" && inner === undefined ? `Turn ${index + 1}` : itemOf(path);
}

function inOrder(paths: Iterable<string>): string[] {
  return [...paths]
    .map((path) => ({ path, indexes: indexesOf(path) }))
    .sort((a, b) => a.indexes.reduce((order, index, i) => order || index - (b.indexes[i] ?? 0), 0))
    .map(({ path }) => path);
}

/**
 * Picks one of the times that something ran. Until the user does, it is the first with the most pressing status.
 * The pick stays when another node is selected, so that an item can be followed through its body.
 */
export function ItemPicker({ repeat, states, show }: Props) {
  const [only, setOnly] = useState<NodeState["status"]>();
  const item = useFollowing((following) => following.item);
  const pickItem = useFollowing((following) => following.pickItem);
  const [sought, setSought] = useState("");
  const all = useMemo(() => inOrder(states.keys()), [states]);
  const { counts } = useMemo(() => tallyOf(states.values()), [states]);
  const having = (status: string | undefined) => all.filter((path) => states.get(path)?.status === status);
  const filter = counts.some(([status]) => status === only) ? only : undefined;
  const paths = filter ? having(filter) : all;
  const picked = item === undefined ? undefined : paths.find((other) => `${itemOf(other)}/`.startsWith(`${item}/`));
  const path = picked ?? having(filter ?? counts[0]?.[0])[0] ?? "";
  const place = paths.indexOf(path);
  const [previous, next] = [paths[place - 1], paths[place + 1]];
  const seek = (text: string) => all.find((other) => String(indexesOf(other)[0]) === text);
  const pick = (other: string | undefined) => {
    pickItem(itemOf(other ?? path));
    setSought("");
  };
  return (
    <>
      {counts.length > 1 && (
        <div className="filters">
          {counts.map(([status, count]) => (
            <button
              key={status}
              title={`Only the ${repeat}s with this status`}
              aria-pressed={status === filter}
              onClick={() => setOnly(status === filter ? undefined : status)}
            >
              <Status status={status} count={count} />
            </button>
          ))}
        </div>
      )}
      <div className="picker">
        <select
          aria-label={repeat === "item" ? "Item" : "Turn"}
          value={path}
          onChange={({ target }) => pick(target.value)}
        >
          {paths.slice(Math.max(0, place - reach), place + reach).map((other) => (
            <option key={other} value={other}>
              {nameOf(other, repeat)} · {states.get(other)?.status}
            </option>
          ))}
        </select>
        {all.length > reach && (
          <input
            aria-label="Go to index"
            aria-invalid={sought !== "" && !seek(sought)}
            placeholder="Index"
            inputMode="numeric"
            value={sought}
            onChange={({ target: { value } }) => {
              setSought(value.trim());
              setOnly(undefined);
              pickItem(itemOf(seek(value.trim()) ?? path));
            }}
          />
        )}
        <button className="icon" aria-label={`Previous ${repeat}`} disabled={!previous} onClick={() => pick(previous)}>
          <ChevronLeft />
        </button>
        <button className="icon" aria-label={`Next ${repeat}`} disabled={!next} onClick={() => pick(next)}>
          <ChevronRight />
        </button>
      </div>
      {show(path, states.get(path))}
    </>
  );
}
