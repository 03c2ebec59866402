import { Handle, Position, useUpdateNodeInternals } from "@xyflow/react";
import { use, useEffect, useMemo, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import { MarksContext } from "../cases/marks";
import { contentsOf } from "../document/bodies";
import { errorPort, isValidId } from "../document/document";
import { own, toJson } from "../json";
import { asToolHandle, inHandle, outHandle, portsOf, toolsHandle } from "./handles";
import { useScene } from "./scene";

/** A node's handles: the flow runs left to right, and a tool's top joins its agent's bottom. */
export function Ports({ path, connectable }: { path: string; connectable: boolean }) {
  const outline = useScene((scene) => own(scene.report.nodes, path));
  const id = useScene((scene) => contentsOf(scene).nodes.get(path)?.id ?? path);
  const edges = useScene(useShallow((scene) => contentsOf(scene).edges));
  const ports = useMemo(() => portsOf(path, outline, edges), [path, outline, edges]);

  // React Flow measures handles again only when a node's size changes. It finds the node by an unescaped selector.
  const update = useUpdateNodeInternals();
  const drawn = toJson(ports);
  const measured = useRef(drawn);
  useEffect(() => {
    // Not on mounting: the view would be fitted to the first node that was measured.
    if (measured.current !== drawn && path.split("/").every(isValidId)) update(path);
    measured.current = drawn;
  }, [drawn, path, update]);

  const handle = (type: "source" | "target", position: Position, handleId: string, title: string, look = "") => (
    <Handle type={type} position={position} id={handleId} title={title} className={look} isConnectable={connectable} />
  );
  // Where nothing can be wired, an unused error port is only noise.
  const wired = (port: string) => edges.some(({ from }) => from.node === path && from.port === port);
  const named = ports.out.filter((port) => port !== "" && (connectable || port !== errorPort || wired(port)));
  const uncovered = use(MarksContext).get(path)?.uncoveredPorts ?? [];
  return (
    <>
      {ports.in && handle("target", Position.Left, inHandle, `Into ${id}`, "main")}
      {ports.out.includes("") && handle("source", Position.Right, outHandle(""), `Out of ${id}`, "main")}
      {ports.asTool && handle("source", Position.Top, asToolHandle, `Offer ${id} as a tool`, "tool")}
      {named.map((port) => (
        <div key={port} className={port === errorPort ? "port error" : "port"}>
          {uncovered.includes(port) ? (
            <span className="uncovered" title="No case leaves by this port">
              {port}
            </span>
          ) : (
            <span>{port}</span>
          )}
          {handle("source", Position.Right, outHandle(port), `Port ${port} of ${id}`)}
        </div>
      ))}
      {ports.tools && <span className="tools-label">tools</span>}
      {ports.tools && handle("target", Position.Bottom, toolsHandle, `Tools of ${id}`, "tool")}
    </>
  );
}
