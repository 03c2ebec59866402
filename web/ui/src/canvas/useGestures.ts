import { useReactFlow } from "@xyflow/react";
import { use, useState, type DragEvent } from "react";
import { contentsOf, pathOf, scopeOf } from "../document/bodies";
import { sizeOf } from "../document/boxes";
import type { GraphDocument } from "../document/document";
import { moveNode } from "../document/edits";
import { transfer, transferRefusal } from "../document/frames";
import { spotFrom } from "../document/layout";
import { changeNote } from "../document/notes";
import { EditingContext } from "./editing";
import { useSceneStore } from "./scene";
import { encloses, grip, useLanding, type Move } from "./useLanding";

/** The padding keeps nodes clear of the controls above and beneath. */
export const fitOptions = { padding: { x: "28px", top: "64px", bottom: "56px" }, maxZoom: 1.1 } as const;

/** The format under which a drag from the picker carries a type's name. */
export const typeFormat = "application/x-tenon-node-type";

/** Turns dragging and dropping into edits, or into the reason why there is none. */
export function useGestures(refuse: (reason: string) => void) {
  const store = useSceneStore();
  const editing = use(EditingContext);
  const { screenToFlowPosition } = useReactFlow();
  const { ownerAt, ownerOf, relative, absolute, routeOf } = useLanding();
  const [target, setTarget] = useState<string>();
  const idOf = (path: string) => contentsOf(store.getState()).nodes.get(path)?.id ?? path;
  const isNode = ({ id }: Move) => contentsOf(store.getState()).nodes.has(id);

  function move(all: readonly Move[]) {
    if (!editing) return;
    const { types, select } = store.getState();
    const { edit } = editing;
    const moves = all.filter(isNode);
    const document = all
      .filter((one) => !isNode(one))
      .reduce<GraphDocument>(
        (rest, { id, position: { x, y } }) => changeNote(rest, id, { x: Math.round(x), y: Math.round(y) }),
        store.getState().document,
      );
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
      refuse(refused);
    } else {
      edit(() => transfer(document, trip));
      select([...trip.spots.keys()].map((id) => pathOf(to, id)));
    }
  }

  function aim(all: readonly Move[]) {
    const moves = all.filter(isNode);
    const { from, to } = routeOf(moves);
    const spots = new Map(moves.map(({ id, position }) => [idOf(id), position]));
    const held = encloses(to, from) && transferRefusal(store.getState().document, { from, to, spots });
    setTarget(held ? from : to);
  }

  const pointOf = ({ clientX, clientY }: DragEvent) => screenToFlowPosition({ x: clientX, y: clientY });

  function dragOver(event: DragEvent) {
    if (!editing || !event.dataTransfer.types.includes(typeFormat)) return;
    event.preventDefault();
    setTarget(ownerAt(pointOf(event)));
  }

  function drop(event: DragEvent) {
    const [type, point] = [event.dataTransfer.getData(typeFormat), pointOf(event)];
    if (!type) return;
    event.preventDefault();
    const owner = ownerAt(point);
    const edge = (event.target as Element).closest<SVGElement>(".react-flow__edge")?.dataset.id;
    const { x, y } = relative({ x: point.x - grip.x, y: point.y - grip.y }, owner);
    setTarget(undefined);
    editing?.add(type, { owner, edge, spot: owner ? { x: Math.max(0, x), y: Math.max(0, y) } : { x, y } });
  }

  return { target, setTarget, move, aim, dragOver, drop };
}
