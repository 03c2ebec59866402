// Which ports fit, and why the others do not.
import type { NodeType } from "../api/contract";
import { contentsOf, inScope, reachOf } from "../document/bodies";
import { toolsPort, type GraphDocument } from "../document/document";
import { addEdge } from "../document/edits";
import { hangBeneath } from "../document/layout";
import { own } from "../json";
import { asToolHandle, crossingRefusal, endsOf, handlesOf, inHandle, outHandle, toolsHandle } from "./handles";
import type { Scene } from "./scene";

type Wired = Pick<Scene, "document" | "types" | "report">;

/** One handle of the node at a path. */
export interface Port {
  node: string;
  handle: string;
}

const receives = ({ handle }: Port) => handle === inHandle || handle === toolsHandle;
const forTools = ({ handle }: Port) => handle === asToolHandle || handle === toolsHandle;

/** The handle of another node that a wire from this one would reach. `ports` are that node's ways out. */
export function handleFacing({ handle }: Port, ports: readonly string[] = []): string {
  if (handle === inHandle) return outHandle(ports[0] ?? "");
  return handle === toolsHandle ? asToolHandle : handle === asToolHandle ? toolsHandle : inHandle;
}

export function portFacing(scene: Wired, port: Port, node: string): Port {
  return { node, handle: handleFacing(port, own(scene.report.nodes, node)?.ports) };
}

/** Whether a new node of a type could be wired to a port. */
export function typeFits({ blank: { outline } }: NodeType, { handle }: Port): boolean {
  if (handle === toolsHandle) return outline.can_be_tool;
  return handle === asToolHandle ? outline.takes_tools : handle === inHandle || !outline.entry;
}

/** Why two ports cannot be wired, if they cannot. Either may be where the drag began. */
export function wiringRefusal(scene: Wired, one: Port, other: Port): string | undefined {
  const contents = contentsOf(scene);
  const [source, target] = receives(one) ? [other, one] : [one, other];
  const [from, to] = [contents.nodes.get(source.node), contents.nodes.get(target.node)];
  if (!from || !to) return "That node is gone.";
  if (from === to) return "A node cannot be wired to itself.";
  const crossing = crossingRefusal(from.owner, to.owner);
  if (crossing) return crossing;
  if (forTools(source) !== forTools(target)) {
    return "A diamond is for tools, and a dot for the flow. Wire a diamond to a diamond, or a dot to a dot.";
  }
  const tool = forTools(source);
  if (receives(source) === receives(target)) {
    return tool
      ? "A tool’s wire runs from the diamond on its top to the one beneath its agent."
      : `Both are ways ${receives(source) ? "in" : "out"}. The flow runs from a dot on a node’s right to the dot on the next one’s left.`;
  }

  const edgesAt = (path: string) => contents.edgesAt.get(path) ?? [];
  const [giver, taker] = [own(scene.report.nodes, from.path), own(scene.report.nodes, to.path)];
  const offered = [from, to].find(({ path }) => edgesAt(path).some((edge) => edge.tool && edge.from.node === path));
  if (tool && !taker?.takes_tools) return `${to.id} takes no tools. Only an agent does.`;
  if (tool && !giver?.can_be_tool) return `${from.id} cannot be a tool: a node of its type runs only as a step.`;
  if (tool && edgesAt(from.path).some((edge) => !edge.tool)) {
    return `${from.id} is a step of the flow, so it cannot be a tool too. Duplicate it, and offer the copy.`;
  }
  if (!tool && taker?.entry) return `A run starts at ${to.id}, so nothing can flow into it.`;
  if (!tool && offered)
    return `${offered.id} is a tool, which runs when its agent calls it, so it is no step of the flow.`;
  if (reachOf(contents, to.path, tool).has(from.path)) {
    return tool
      ? `${from.id} can already call ${to.id}, so they would call each other without end.`
      : `${to.id} runs before ${from.id}, so this would make a cycle. To repeat steps, put them in a Loop.`;
  }
  const twice = edgesAt(from.path).some(
    (edge) => edge.to.node === to.path && edge.tool === tool && handlesOf(edge).sourceHandle === source.handle,
  );
  return twice ? "These two are wired already." : undefined;
}

/** Adds the edge between two ports that fit. A tool moves beneath its agent. */
export function join(document: GraphDocument, one: Port, other: Port, types: Scene["types"]): GraphDocument {
  const { nodes } = contentsOf({ document, types });
  const [source, target] = receives(one) ? [other, one] : [one, other];
  const [from, to] = [nodes.get(source.node), nodes.get(target.node)];
  const ends =
    from && to && endsOf({ source: from.id, target: to.id, sourceHandle: source.handle, targetHandle: target.handle });
  if (!ends) return document;
  return inScope(document, from.owner, (scope) => {
    const wired = addEdge(scope, ...ends);
    return ends[1].port === toolsPort ? hangBeneath(wired, from.id, to.id, types) : wired;
  });
}
