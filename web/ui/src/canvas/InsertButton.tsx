import { use } from "react";
import { EditingContext } from "./editing";

/** Stands just off the middle of a wire, so that a click on the wire itself still selects it. The keys have Ctrl+K. */
export function InsertButton({ edge, x, y }: { edge: string; x: number; y: number }) {
  const editing = use(EditingContext);
  if (!editing) return null;
  return (
    <g
      className="insert"
      transform={`translate(${x} ${y - 19})`}
      onClick={({ clientX, clientY }) => editing.pick({ edge, near: { x: clientX, y: clientY } })}
    >
      <title>Insert a node</title>
      <circle r={15} className="reach" />
      <circle r={10} />
      <path d="M-4.5 0h9M0 -4.5v9" />
    </g>
  );
}
