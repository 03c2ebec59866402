import { useReactFlow } from "@xyflow/react";
import { use, useState, type DragEvent } from "react";
import { contentsOf, inScope, pathOf, scopeOf } from "../document/bodies";
import { sizeOf } from "../document/boxes";
import { toolsPort, type GraphDocument, type Point } from "../document/document";
import { addEdge, moveNode } from "../document/edits";
import { transfer, transferRefusal } from "../document/frames";
import { hangBeneath, spotFrom } from "../document/layout";
import { crossingRefusal, endsOf, type Wiring } from "./handles";
import { SceneContext } from "./scene";
import { encloses, grip, useLanding, type Move } from "./useLanding";

export const fitOptions = { padding: "28px", maxZoom: 1.1 } as const;

/** The format under which a drag from the palette carries a type's name. */
export const typeFormat = "application/x-tenon-node-type";

/** Absent where the graph cannot be changed. */
export interface Editing {
  edit?: (change: (document: GraphDocument) => GraphDocument) => void;
  add?: (type: string, owner: string, spot: Point) => void;
}

/** Turns wiring, dragging and dropping into edits, or into the reason why there is none. */
export function useGestures({ edit, add }: Editing) {
  const store = use(SceneContext);
  const { fitView, screenToFlowPosition } = useReactFlow();
  const { ownerAt, ownerOf, relative, absolute, routeOf } = useLanding();
  const [target, setTarget] = useState<string>();
  const [refusal, setRefusal] = useState<string>();
  const idOf = (path: string) => (store && contentsOf(store.getState()).nodes.get(path)?.id) ?? path;
  const crossing = ({ source, target }: Wiring) => crossingRefusal(ownerOf(source), ownerOf(target));

  function connect(wiring: Wiring) {
    const ends = endsOf({ ...wiring, source: idOf(wiring.source), target: idOf(wiring.target) });
    if (!ends || !store) return;
    const [from, to] = ends;
    const { document: before, types } = store.getState();
    edit?.((document) =>
      inScope(document, ownerOf(wiring.source), (scope) => {
        const wired = addEdge(scope, from, to);
        return to.port === toolsPort ? hangBeneath(wired, from.node, to.node, types) : wired;
      }),
    );
    if (store.getState().document.layout !== before.layout) void fitView(fitOptions);
  }

  function move(moves: readonly Move[]) {
    if (!store || !edit) return;
    const { document, types, select } = store.getState();
    const { from, to } = routeOf(moves);
    const spotOf = (one: Move) => {
      const spot = relative(absolute(one), to);
      const size = sizeOf(scopeOf(document, from), idOf(one.id), types);
      return to && moves.length === 1 ? spotFrom(scopeOf(document, to), spot, types, size) : spot;
    };
    const trip = { from, to, spots: new Map(moves.map((one) => [idOf(one.id), spotOf(one)])) };
    const refused = from === to ? undefined : transferRefusal(document, trip);
    setTarget(undefined);
    if (from === to || (refused && encloses(to, from))) {
      // What cannot leave its frame stretches it.
      edit(() =>
        moves.reduce((rest, one) => moveNode(rest, one.id, relative(absolute(one), ownerOf(one.id))), document),
      );
    } else if (refused) {
      setRefusal(refused);
    } else {
      edit(() => transfer(document, trip));
      select([...trip.spots.keys()].map((id) => pathOf(to, id)));
    }
  }

  function aim(moves: readonly Move[]) {
    const { from, to } = routeOf(moves);
    const spots = new Map(moves.map(({ id, position }) => [idOf(id), position]));
    const held = store && encloses(to, from) && transferRefusal(store.getState().document, { from, to, spots });
    setTarget(held ? from : to);
  }

  const pointOf = ({ clientX, clientY }: DragEvent) => screenToFlowPosition({ x: clientX, y: clientY });

  function dragOver(event: DragEvent) {
    if (!add || !event.dataTransfer.types.includes(typeFormat)) return;
    event.preventDefault();
    setTarget(ownerAt(pointOf(event)));
  }

  function drop(event: DragEvent) {
    const [type, point] = [event.dataTransfer.getData(typeFormat), pointOf(event)];
    if (!type) return;
    event.preventDefault();
    const owner = ownerAt(point);
    const { x, y } = relative({ x: point.x - grip.x, y: point.y - grip.y }, owner);
    setTarget(undefined);
    add?.(type, owner, owner ? { x: Math.max(0, x), y: Math.max(0, y) } : { x, y });
  }

  return { target, setTarget, refusal, setRefusal, crossing, connect, move, aim, dragOver, drop };
}
