import { expect, test } from "vitest";
import { positionOf, type GraphDocument } from "./document";
import { layOut, nodeSize, spotForNew } from "./layout";

function graph(ids: string, edges: string[], positions = {}): GraphDocument {
  return {
    nodes: Object.fromEntries(ids.split(" ").map((id) => [id, { type: "x" }])),
    edges: edges.map((edge) => ({ from: edge.split(">")[0], to: edge.split(">")[1] })),
    layout: { nodes: positions },
  };
}

function spot(document: GraphDocument, id: string) {
  return positionOf(document, id) ?? expect.unreachable(`${id} has no position`);
}

test("the flow runs left to right, and tools hang centred beneath their agent", () => {
  const placed = layOut(graph("in agent out t1 t2", ["in>agent", "agent>out", "t1>agent.tools", "t2>agent.tools"]));
  const [agent, t1, t2] = [spot(placed, "agent"), spot(placed, "t1"), spot(placed, "t2")];
  expect(spot(placed, "in").x).toBeLessThan(agent.x);
  expect(spot(placed, "out")).toEqual({ x: expect.toSatisfy((x: number) => x > agent.x) as unknown, y: agent.y });
  expect(t1.y).toBeGreaterThan(agent.y + nodeSize.height);
  expect([t2.y, (t1.x + t2.x) / 2]).toEqual([t1.y, agent.x]);
});

test.each([
  [
    "two agents in a column",
    "in a b t1 t2 t3",
    ["in>a", "in>b", "t1>a.tools", "t2>a.tools", "t2>b.tools", "t3>b.tools"],
  ],
  ["cycles, and an edge to no node", "a b c d", ["a>b", "b>a", "a>a", "a>gone", "c>d.tools", "d>c.tools"]],
  ["names of the prototype", "constructor __proto__", ["constructor>__proto__"]],
])("no two nodes overlap with %s", (_, ids, edges) => {
  const placed = layOut(graph(ids, edges));
  const spots = ids.split(" ").map((id) => spot(placed, id));
  const overlapping = spots.filter((a, i) =>
    spots.slice(0, i).some((b) => Math.abs(a.x - b.x) < nodeSize.width && Math.abs(a.y - b.y) < nodeSize.height),
  );
  expect(overlapping).toEqual([]);
});

test("a node that has a position keeps it, and its tool goes beneath it", () => {
  const placed = layOut(graph("agent t", ["t>agent.tools"], { agent: { x: 900, y: 900 } }));
  expect(spot(placed, "agent")).toEqual({ x: 900, y: 900 });
  expect(spot(placed, "t").x).toBe(900);
  expect(layOut(placed)).toBe(placed);
});

test("a new node goes after the flow, or beneath an agent", () => {
  const placed = graph("a", [], { a: { x: 0, y: 0 } });
  expect(spotForNew(placed).x).toBeGreaterThan(nodeSize.width);
  expect(spotForNew(placed, "a").y).toBeGreaterThan(nodeSize.height);
});

test("branches are stacked in the order of their edges", () => {
  const placed = layOut(graph("s a b c end", ["s.one>a", "s.two>b", "s.three>c", "a>end", "b>end", "c>end"]));
  expect(["c", "a", "b"].toSorted((p, q) => spot(placed, p).y - spot(placed, q).y)).toEqual(["a", "b", "c"]);
});
