import { ChevronRight } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import type { NodeState } from "../api/contract";
import { Status } from "../controls/Status";
import { useCapped } from "../controls/useCapped";
import { own } from "../json";
import { useFollowing } from "./following";
import { drawnPath } from "./repeats";

type Show = (state: NodeState) => ReactNode;

/** The nodes of a graph that a node calls, which are not on this canvas, in the order that they began. */
export function CalledNodes({ path, show }: { path: string; show: Show }) {
  const events = useFollowing((following) => following.events);
  const paths = useMemo(
    () => [...new Set(events.map(({ node = "" }) => node).filter((node) => node.startsWith(`${path}/`)))],
    [events, path],
  );
  const [shown, more] = useCapped(paths, 20);
  if (shown.length === 0) return null;
  return (
    <div className="entry called" role="group" aria-label="Its graph’s nodes">
      <h4>Its graph’s nodes</h4>
      {shown.map((inner) => (
        <CalledNode key={inner} path={inner} name={inner.slice(path.length + 1)} show={show} />
      ))}
      {more}
    </div>
  );
}

function CalledNode({ path, name, show }: { path: string; name: string; show: Show }) {
  const state = useFollowing(({ run, repeats }) => own(run.nodes, path) ?? repeats.get(drawnPath(path))?.get(path));
  const [open, setOpen] = useState(false);
  if (!state) return null;
  return (
    <details className="fold" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <ChevronRight /> <span>{name}</span> <Status status={state.status} owner={state.owner} />
      </summary>
      <div className="stack">{open && show(state)}</div>
    </details>
  );
}
