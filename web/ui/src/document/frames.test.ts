import { expect, test } from "vitest";
import { at } from "../json";
import { contentsOf, inScope, scopeOf, type Types } from "./bodies";
import { boxesOf, inset, overlap } from "./boxes";
import { differences } from "./differences";
import { positionOf, positionsOf, type GraphDocument } from "./document";
import { addNode, freeId, idRefusal, moveNode, remove, setOnNode } from "./edits";
import { fitFrames, transfer, transferRefusal } from "./frames";
import { layOut } from "./layout";
import { Unfinished, unfinishedProblems } from "./unfinished";

const types: Types = [{ name: "each", form: { properties: { body: { "x-kind": "body" } } } }];
const step = { type: "x" };
const wires = (...edges: string[]) => edges.map((edge) => ({ from: edge.split(">")[0], to: edge.split(">")[1] }));
const frame = (nodes: object, ...edges: string[]) => ({
  type: "each",
  settings: { body: { nodes, edges: wires(...edges) } },
});

const graph = layOut(
  {
    nodes: {
      start: step,
      outer: frame({ a: step, inner: frame({ x: step, t1: step, t2: step }, "t1>x.tools", "t2>x.tools") }, "a>inner"),
      beside: step,
      post: { type: "http", settings: { body: { nodes: { data: step } } } },
    },
    edges: wires("start>outer", "start>beside", "outer>post"),
  },
  types,
);

const contents = (document: GraphDocument) => contentsOf({ document, types });
const paths = (document: GraphDocument) => [...contents(document).nodes.keys()];

function expectTidy(document: GraphDocument) {
  expect(Object.keys(positionsOf(document)).toSorted()).toEqual(paths(document).toSorted());
  for (const owner of new Set([...contents(document).nodes.values()].map((node) => node.owner))) {
    const boxes = boxesOf(scopeOf(document, owner), types);
    expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([]);
    if (owner) expect(boxes.filter(({ x, y }) => x < 0 || y < 0)).toEqual([]);
  }
}

test("frames are laid out at every depth, and a request's body is not one", () => {
  expect(paths(graph).join(" ")).toBe(
    "start outer outer/a outer/inner outer/inner/x outer/inner/t1 outer/inner/t2 beside post",
  );
  expectTidy(graph);
  expect(layOut(graph, types)).toBe(graph);
  expect(fitFrames(graph, graph, types)).toBe(graph);
});

test("an id is unique at every depth", () => {
  expect(freeId(graph, "x", types)).toBe("x_2");
  expect(["t1", "data"].filter((id) => idRefusal(graph, id, types))).toEqual(["t1"]);
});

test("a frame takes its body's positions along when it is removed", () => {
  expect(paths(remove(graph, ["outer/inner"]))).toEqual(["start", "outer", "outer/a", "beside", "post"]);
  expectTidy(remove(graph, ["outer/inner"]));
});

test("an edge or a setting in a body is named by its path", () => {
  const edited = setOnNode(remove(graph, ["outer/inner/t1 → x.tools"]), "outer/a", "settings", {
    v: new Unfinished("{", "Oops."),
  });
  expect(differences(edited, graph, types)).toEqual([
    "outer/inner/t1 → x.tools is only in the saved one",
    "outer/a has other settings",
  ]);
  expect(unfinishedProblems(edited, types)).toMatchObject([{ node: "outer/a", field: "v" }]);
});

test.each([
  { x: 900, y: 0 },
  { x: 0, y: 900 },
  { x: -900, y: -300 },
])("frames grow to hold a node at %j, and their neighbours give way", (spot) => {
  const added = inScope(graph, "outer/inner", (body) => addNode(body, "far", "x", spot));
  expectTidy(fitFrames(graph, added, types));
});

test("a frame that grows upwards leaves its other nodes where they are on the canvas", () => {
  const top = (document: GraphDocument) =>
    ["outer", "outer/inner"].reduce((y, path) => y + inset.y + (positionOf(document, path)?.y ?? NaN), 0);
  const moved = fitFrames(graph, moveNode(graph, "outer/a", { x: 0, y: -200 }), types);
  expect([top(moved), positionOf(moved, "outer/a")?.y]).toEqual([top(graph), 0]);
});

test("nodes leave a frame together, with their edges and bodies, and never by cutting an edge", () => {
  const spots = new Map([["a", { x: 0, y: 2000 }]]);
  const trip = { from: "outer", to: "", spots };
  expect(transferRefusal(graph, trip)).toContain("The edge a → inner would cross");
  spots.set("inner", { x: 300, y: 2000 });
  expect(transferRefusal(graph, trip)).toBeUndefined();
  expect(transferRefusal(addNode(graph, "a", "x", { x: 0, y: 0 }), trip)).toContain("named a too");
  const moved = transfer(graph, trip);
  expect(at(moved, "nodes", "outer", "settings", "body")).toEqual({ nodes: {}, edges: [] });
  expect(moved.edges).toContainEqual({ from: "a", to: "inner" });
  expect(positionOf(moved, "inner/t2")).toEqual(positionOf(graph, "outer/inner/t2"));
  expectTidy(moved);
});
