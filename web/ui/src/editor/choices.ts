// What the picker offers.
import type { NodeType } from "../api/contract";
import type { Picking } from "../canvas/editing";
import { asToolHandle, inHandle, outHandle, toolsHandle } from "../canvas/handles";
import { portsAt } from "../canvas/Ports";
import type { Scene } from "../canvas/scene";
import { portFacing, typeFits, wiringRefusal } from "../canvas/wiring";
import { contentsOf } from "../document/bodies";
import { asText, at } from "../json";
import { ownerFor } from "./adding";

/** A type to add, or a node that is there. */
export interface Choice {
  section: string;
  title: string;
  type?: NodeType;
  /** Set for a node. */
  path?: string;
}

const groups: Record<NodeType["group"], string> = { flow: "Flow", agent: "Agents", tool: "Tools", output: "Outputs" };
const mostNodes = 9;

function fittingTypes(scene: Scene, picking: Picking): NodeType[] {
  const inBody = ownerFor(scene, picking) !== "";
  const started = Object.values(scene.report.nodes).some(({ entry }) => entry);
  return scene.types.filter((type) => {
    if ((inBody && !type.blank.in_body) || (type.blank.outline.entry && (started || picking.edge))) return false;
    return !picking.port || typeFits(type, picking.port);
  });
}

/** The best match comes first. A node is offered to wire to, or once there is a query, to go to. */
export function choicesFor(scene: Scene, picking: Picking, query: string): Choice[] {
  const words = query.toLowerCase().split(/\s+/);
  const has = (...texts: string[]) => words.every((word) => texts.join(" ").toLowerCase().includes(word));
  const starts = (title: string) => Number(title.toLowerCase().startsWith(query.trim().toLowerCase()));
  const best = (a: Choice, b: Choice) => starts(b.title) - starts(a.title);
  const offer = (type: NodeType) => ({ section: groups[type.group], title: type.title, type });
  const types = fittingTypes(scene, picking);
  const named = types.filter(({ title, name }) => has(title, name));
  const described = types.filter((type) => !named.includes(type) && has(type.title, type.name, type.help));

  const { port, edge, spot, nodesFirst } = picking;
  const offersNodes = port ? !spot : !edge && query.trim() !== "";
  const nodes = [...(offersNodes ? contentsOf(scene).nodes.values() : [])]
    .filter(({ id, written }) => has(id, asText(at(written, "label"))))
    .filter(({ path }) => !port || !wiringRefusal(scene, port, portFacing(scene, port, path)))
    .map(({ path, id, type }) => ({
      section: port ? "On the canvas" : "Go to",
      title: id,
      type: scene.types.find(({ name }) => name === type),
      path,
    }))
    .toSorted(best)
    .slice(0, mostNodes);
  const first = named.map(offer).toSorted(best);
  return [...(nodesFirst ? [...nodes, ...first] : [...first, ...nodes]), ...described.map(offer)];
}

export function sectionsOf(choices: readonly Choice[], { nodesFirst, port }: Picking): string[] {
  const types = [...(port?.handle === toolsHandle ? [groups.tool] : []), ...Object.values(groups)];
  const nodes = choices.filter(({ path }) => path).map(({ section }) => section);
  const order = nodesFirst ? [...nodes, ...types] : [...types, ...nodes];
  return [...new Set(order)].filter((section) => choices.some((choice) => choice.section === section));
}

/** Each handle of a node, and what a wire from it does. */
export function handlesAt(scene: Scene, path: string): [handle: string, title: string][] {
  const ports = portsAt(scene, path);
  const id = contentsOf(scene).nodes.get(path)?.id ?? path;
  const all: ([string, string] | false)[] = [
    ...ports.out.map((port): [string, string] => [outHandle(port), port ? `After ${id}: ${port}` : `After ${id}`]),
    ports.in && [inHandle, `Before ${id}`],
    ports.tools && [toolsHandle, `A tool for ${id}`],
    ports.asTool && [asToolHandle, `An agent to call ${id}`],
  ];
  return all.filter((handle) => handle !== false);
}
