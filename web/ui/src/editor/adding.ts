// Where a new node goes, and what it is wired to.
import type { NodeType } from "../api/contract";
import type { Placing } from "../canvas/editing";
import { asToolHandle, inHandle, toolsHandle } from "../canvas/handles";
import type { Scene } from "../canvas/scene";
import { handleFacing, join } from "../canvas/wiring";
import { contentsOf, inScope, pathOf, scopeOf } from "../document/bodies";
import { sizeOf, type Size } from "../document/boxes";
import { edgesOf, nodesOf, type GraphDocument, type Point } from "../document/document";
import { addNode, freeId } from "../document/edits";
import { openUp, reroute, spotBeside } from "../document/insertion";
import { spotForNew, spotFrom } from "../document/layout";
import { own } from "../json";

type Edited = Pick<Scene, "document" | "types" | "report" | "selection">;

/** The frame that is selected, or that holds what is. */
export function selectedScope(scene: Edited): string {
  const node = contentsOf(scene).nodes.get(scene.selection[0] ?? "");
  return node ? (node.frame ? node.path : node.owner) : "";
}

export function ownerFor(scene: Edited, { port, edge, owner = "" }: Placing): string {
  const { nodes, edges } = contentsOf(scene);
  const neighbour = port?.node ?? edges.find(({ id }) => id === edge)?.from.node;
  return nodes.get(neighbour ?? "")?.owner ?? owner;
}

/** With no spot and no port, a tool goes beneath an agent and any other after the flow. */
function spotFor(scene: Edited, type: NodeType, size: Size, placing: Placing): Point {
  const { document, types, report, selection } = scene;
  const owner = ownerFor(scene, placing);
  const scope = scopeOf(document, owner);
  const { spot, port } = placing;
  if (spot) return spotFrom(scope, spot, types, size);
  if (port) {
    const id = contentsOf(scene).nodes.get(port.node)?.id ?? "";
    if (port.handle === toolsHandle) return spotForNew(scope, types, id);
    return spotBeside(
      scope,
      id,
      port.handle === asToolHandle ? "above" : port.handle === inHandle ? "left" : "right",
      size,
      types,
    );
  }
  const agents = Object.keys(nodesOf(scope)).filter((id) => own(report.nodes, pathOf(owner, id))?.takes_tools);
  const agent =
    type.group === "tool" ? (agents.find((id) => selection.includes(pathOf(owner, id))) ?? agents[0]) : undefined;
  return spotFrom(scope, spotForNew(scope, types, agent), types, size);
}

export function withNode(scene: Edited, type: NodeType, placing: Placing): { document: GraphDocument; path: string } {
  const { document, types } = scene;
  const owner = ownerFor(scene, placing);
  const id = freeId(document, type.name, types);
  const path = pathOf(owner, id);
  const size = sizeOf({ nodes: { [id]: { type: type.name } } }, id, types);
  const { ports, entry } = type.blank.outline;
  const added = inScope(document, owner, (scope) => {
    const edge = edgesOf(scope).find((one) => pathOf(owner, one.id) === placing.edge);
    if (!edge || edge.tool || entry) return addNode(scope, id, type.name, spotFor(scene, type, size, placing));
    const [opened, spot] = openUp(scope, edge, size, types);
    return reroute(addNode(opened, id, type.name, spot), edge, id, ports[0] ?? "");
  });
  const { port } = placing;
  return { document: port ? join(added, port, { node: path, handle: handleFacing(port, ports) }, types) : added, path };
}
