import { Handle, Position, useUpdateNodeInternals } from "@xyflow/react";
import { use, useEffect, useRef } from "react";
import { MarksContext } from "../cases/marks";
import { contentsOf } from "../document/bodies";
import { errorPort, isValidId } from "../document/document";
import { own, share, toJson } from "../json";
import { EditingContext } from "./editing";
import { asToolHandle, inHandle, outHandle, portsOf, toolsHandle } from "./handles";
import { useScene, type Scene } from "./scene";

export function portsAt(scene: Scene, path: string) {
  return portsOf(path, own(scene.report.nodes, path), contentsOf(scene).edgesAt.get(path) ?? []);
}

/** A slice that keeps its identity for as long as it is deeply equal. */
function useShared<T>(slice: (scene: Scene) => T) {
  const last = useRef<T>(undefined);
  return (scene: Scene) => (last.current = share(last.current, slice(scene)));
}

/** A node's handles: the flow runs left to right, and a tool's top joins its agent's bottom. */
export function Ports({ path, connectable }: { path: string; connectable: boolean }) {
  const id = useScene((scene) => contentsOf(scene).nodes.get(path)?.id ?? path);
  const ports = useScene(useShared((scene) => portsAt(scene, path)));
  const errorWired = useScene((scene) =>
    contentsOf(scene)
      .edgesAt.get(path)
      ?.some(({ from }) => from.node === path && from.port === errorPort),
  );
  const editing = use(EditingContext);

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
    <Handle
      type={type}
      position={position}
      id={handleId}
      title={title}
      className={look}
      isConnectable={connectable}
      onClick={({ clientX: x, clientY: y }) =>
        editing?.pick({ port: { node: path, handle: handleId }, near: { x, y } })
      }
    />
  );
  // Where nothing can be wired, an unused error port is only noise.
  const named = ports.out.filter((port) => port !== "" && (connectable || port !== errorPort || errorWired));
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
