import { at, own, same } from "../json";
import { edgesOf, nodesOf, type GraphDocument } from "./document";

function only(here: readonly string[], there: readonly string[]): string[] {
  return here.filter((id) => !there.includes(id));
}

/** How two versions of a document differ, one line for each node or edge. */
export function differences(mine: GraphDocument, theirs: GraphDocument): string[] {
  const parts = (document: GraphDocument) => [...Object.keys(nodesOf(document)), ...edgesOf(document).map((e) => e.id)];
  const changed = Object.entries(nodesOf(mine)).filter(([id, node]) => {
    const other = own(nodesOf(theirs), id);
    return other !== undefined && !same(node, other);
  });
  return [
    ...only(parts(mine), parts(theirs)).map((id) => `${id} is only in yours`),
    ...only(parts(theirs), parts(mine)).map((id) => `${id} is only in the saved one`),
    ...changed.map(([id]) => `${id} has other settings`),
    ...["description", "layout"]
      .filter((key) => !same(at(mine, key), at(theirs, key)))
      .map((key) => `The ${key} differs`),
  ];
}
