import { useInternalNode, ViewportPortal } from "@xyflow/react";
import { useScene } from "./scene";

/** Joins the two nodes of each pair, of which only one delivers. A run shows which did. */
export function OwnerTies() {
  const channels = useScene(({ run, report }) => (run ? undefined : report.channels));
  const pairs = channels?.filter(({ fallback }) => fallback) ?? [];
  if (pairs.length === 0) return null;
  return (
    <ViewportPortal>
      <svg className="owner-ties" aria-hidden>
        {pairs.map(({ owner, fallback = "" }, i) => (
          <Tie key={i} owner={owner} fallback={fallback} />
        ))}
      </svg>
    </ViewportPortal>
  );
}

function Tie({ owner, fallback }: { owner: string; fallback: string }) {
  const [tool, output] = [useInternalNode(owner), useInternalNode(fallback)];
  if (!tool?.measured.height || !output?.measured.height) return null;
  const [a, b] = [tool.internals.positionAbsolute, output.internals.positionAbsolute];
  const from = { x: a.x + (tool.measured.width ?? 0), y: a.y + tool.measured.height / 2 };
  const to = { x: b.x + (output.measured.width ?? 0) * 0.75, y: b.y + output.measured.height };
  return (
    <>
      <path d={`M${from.x} ${from.y}Q${to.x} ${from.y} ${to.x} ${to.y}`} />
      <text x={from.x / 4 + (to.x * 3) / 4 + 10} y={(from.y * 3) / 4 + to.y / 4 + 12}>
        only one sends
      </text>
    </>
  );
}
