import { at, same } from "../json";
import { contentsOf, ownPart, type Contents, type Types } from "./bodies";
import type { GraphDocument } from "./document";

function only(here: Contents, there: Contents): string[] {
  const parts = ({ nodes, edges }: Contents) => [...nodes.keys(), ...edges.map(({ id }) => id)];
  const others = new Set(parts(there));
  return parts(here).filter((id) => !others.has(id));
}

/** How two versions of a document differ, one line for each node or edge. */
export function differences(mine: GraphDocument, theirs: GraphDocument, types: Types): string[] {
  const [here, there] = [contentsOf({ document: mine, types }), contentsOf({ document: theirs, types })];
  const changed = [...here.nodes.values()].filter((node) => {
    const other = there.nodes.get(node.path);
    return other !== undefined && !same(ownPart(node), ownPart(other));
  });
  return [
    ...only(here, there).map((id) => `${id} is only in yours`),
    ...only(there, here).map((id) => `${id} is only in the saved one`),
    ...changed.map(({ path }) => `${path} has other settings`),
    ...["description", "layout"]
      .filter((key) => !same(at(mine, key), at(theirs, key)))
      .map((key) => `The ${key} differs`),
  ];
}
