import { expect, test } from "vitest";
import { nodeSize } from "./boxes";
import { positionOf, type GraphDocument } from "./document";
import { hangBeneath, layOut, spotForNew } from "./layout";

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
  const placed = layOut(graph("in agent out t1 t2", ["in>agent", "agent>out", "t1>agent.tools", "t2>agent.tools"]), []);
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
  const placed = layOut(graph(ids, edges), []);
  const spots = ids.split(" ").map((id) => spot(placed, id));
  const overlapping = spots.filter((a, i) =>
    spots.slice(0, i).some((b) => Math.abs(a.x - b.x) < nodeSize.width && Math.abs(a.y - b.y) < nodeSize.height),
  );
  expect(overlapping).toEqual([]);
});

test("a node that has a position keeps it, and its tool goes beneath it", () => {
  const placed = layOut(graph("agent t", ["t>agent.tools"], { agent: { x: 900, y: 900 } }), []);
  expect(spot(placed, "agent")).toEqual({ x: 900, y: 900 });
  expect(spot(placed, "t").x).toBe(900);
  expect(layOut(placed, [])).toBe(placed);
});

test("a new node goes after the flow, or beneath an agent", () => {
  const placed = graph("a", [], { a: { x: 0, y: 0 } });
  expect(spotForNew(placed, []).x).toBeGreaterThan(nodeSize.width);
  expect(spotForNew(placed, [], "a").y).toBeGreaterThan(nodeSize.height);
});

test("branches are stacked in the order of their edges", () => {
  const placed = layOut(graph("s a b c end", ["s.one>a", "s.two>b", "s.three>c", "a>end", "b>end", "c>end"]), []);
  expect(["c", "a", "b"].toSorted((p, q) => spot(placed, p).y - spot(placed, q).y)).toEqual(["a", "b", "c"]);
});

test("an agent that is a tool has room for its own, whatever the order of the edges", () => {
  const edges = ["t1>inner.tools", "t2>inner.tools", "inner>outer.tools", "t3>outer.tools", "in>outer"];
  const placed = layOut(graph("t1 t2 t3 inner outer in", edges), []);
  const [inner, t1, t2] = [spot(placed, "inner"), spot(placed, "t1"), spot(placed, "t2")];
  expect(inner.y).toBeGreaterThan(spot(placed, "outer").y + nodeSize.height);
  expect(t1.y).toBeGreaterThan(inner.y + nodeSize.height);
  expect([t2.y, (t1.x + t2.x) / 2, spot(placed, "t3").y]).toEqual([t1.y, inner.x, inner.y]);
  expect(spot(placed, "t3").x).toBeGreaterThan(t2.x + nodeSize.width);
});

test("tools come between their agent and the step below it", () => {
  const placed = layOut(graph("in a b t", ["in>a", "in>b", "t>a.tools"]), []);
  expect(["b", "t", "a"].toSorted((p, q) => spot(placed, p).y - spot(placed, q).y)).toEqual(["a", "t", "b"]);
});

test("a node that is wired as a tool moves beneath its agent, and takes its tools along", () => {
  const positions = { outer: { x: 0, y: 0 }, inner: { x: 600, y: 0 }, t: { x: 600, y: 220 } };
  const hung = hangBeneath(
    graph("outer inner t", ["t>inner.tools", "inner>outer.tools"], positions),
    "inner",
    "outer",
    [],
  );
  expect([spot(hung, "inner"), spot(hung, "t")]).toEqual([
    { x: 0, y: 220 },
    { x: 0, y: 440 },
  ]);
  expect(hangBeneath(hung, "inner", "outer", [])).toBe(hung);
});

test("tools that must pass a step to their left still come before the step below", () => {
  const placed = layOut(graph("in a b t1 t2", ["in>a", "in>b", "t1>a.tools", "t2>a.tools"]), []);
  expect(spot(placed, "b").y).toBeGreaterThanOrEqual(spot(placed, "t1").y + nodeSize.height);
});

test("a long flow breaks into rows, where one edge passes", () => {
  const chain = ["a>b", "b>c", "c>d", "d>e", "e>f", "f>g", "g>h"];
  const rowStarts = (edges: string[]) => {
    const placed = layOut(graph("a b c d e f g h", edges), []);
    return "a b c d e f g h".split(" ").filter((id) => spot(placed, id).x === 0);
  };
  expect(rowStarts(chain)).toEqual(["a", "e"]);
  expect(rowStarts([...chain, "b>e"])).toEqual(["a", "f"]);
  expect(rowStarts([...chain, "a>h"])).toEqual(["a"]);
});

test("tools leave the way free to a step below their agent", () => {
  const nodes = Object.fromEntries(["sort", "agent", "other", "t1", "t2"].map((id) => [id, { type: "x" }]));
  const edges = [
    { from: "sort", to: "agent" },
    { from: "sort", to: "other" },
    { from: "t1", to: "agent.tools" },
    { from: "t2", to: "agent.tools" },
  ];
  const laid = layOut({ nodes, edges }, []);
  expect(positionOf(laid, "other")?.y).toBeGreaterThan(positionOf(laid, "t1")?.y ?? Infinity);
  expect(positionOf(laid, "t1")?.x).toBe(positionOf(laid, "other")?.x);
});
