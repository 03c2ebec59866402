import { useReactFlow, type Connection, type Edge, type FinalConnectionState } from "@xyflow/react";
import { use, useState } from "react";
import { nodeSize } from "../document/boxes";
import { EditingContext } from "./editing";
import { asToolHandle, inHandle, toolsHandle } from "./handles";
import { useSceneStore } from "./scene";
import { fitOptions } from "./useGestures";
import { encloses, grip, useLanding } from "./useLanding";
import { handleFacing, join, portFacing, wiringRefusal, type Port } from "./wiring";

function portsOf({ source, sourceHandle, target, targetHandle }: Connection | Edge): [Port, Port] {
  return [
    { node: source, handle: sourceHandle ?? "" },
    { node: target, handle: targetHandle ?? "" },
  ];
}

/** From a new node's corner to the handle that meets a wire from this one. */
function reachFrom({ handle }: Port) {
  if (handle === toolsHandle) return { x: grip.x, y: 0 };
  if (handle === asToolHandle) return { x: grip.x, y: nodeSize.height / 2 };
  return { x: handle === inHandle ? nodeSize.width : 0, y: grip.y };
}

/** Turns a drag from a port into an edge, into the picker, or into the reason why it is neither. */
export function useWiring(refuse: (reason: string | undefined) => void) {
  const store = useSceneStore();
  const editing = use(EditingContext);
  const { fitView, screenToFlowPosition } = useReactFlow();
  const { ownerOf, relative } = useLanding();
  /** The kind of handle that the wire under way can reach. */
  const [sought, setSought] = useState<string>();

  function connect(one: Port, other: Port) {
    const { document: before, types } = store.getState();
    const refusal = wiringRefusal(store.getState(), one, other);
    refuse(refusal);
    if (refusal) return;
    editing?.edit((document) => join(document, one, other, types));
    if (store.getState().document.layout !== before.layout) void fitView(fitOptions);
  }

  function onConnectEnd(event: MouseEvent | TouchEvent, { fromHandle, isValid }: FinalConnectionState) {
    setSought(undefined);
    const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
    if (isValid || !fromHandle || !pointer) return;
    const port = { node: fromHandle.nodeId, handle: fromHandle.id ?? "" };
    const near = { x: pointer.clientX, y: pointer.clientY };
    const under = document.elementFromPoint(near.x, near.y);
    const node = under?.closest<HTMLElement>(".react-flow__node:not(.react-flow__node-note)")?.dataset.id;
    const handle = under?.closest<HTMLElement>(".react-flow__handle")?.dataset.handleid;
    if (node !== undefined && node !== port.node && handle !== undefined) {
      connect(port, { node, handle });
    } else if (node !== undefined && !encloses(node, port.node)) {
      if (node !== port.node) connect(port, portFacing(store.getState(), port, node));
    } else if (under?.closest(".react-flow__renderer")) {
      const [point, reach] = [relative(screenToFlowPosition(near), ownerOf(port.node)), reachFrom(port)];
      // The click that ends the drag would close it again.
      setTimeout(() => editing?.pick({ port, near, spot: { x: point.x - reach.x, y: point.y - reach.y } }));
    }
  }

  return {
    sought,
    isValidConnection: (wiring: Connection | Edge) => !wiringRefusal(store.getState(), ...portsOf(wiring)),
    onConnect: (wiring: Connection) => connect(...portsOf(wiring)),
    onConnectStart(_: unknown, { nodeId, handleId }: { nodeId: string | null; handleId: string | null }) {
      refuse(undefined);
      setSought(handleFacing({ node: nodeId ?? "", handle: handleId ?? "" }));
    },
    onConnectEnd,
  };
}
