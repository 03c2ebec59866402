import { expect, test } from "vitest";
import { at } from "../json";
import { differences } from "./differences";
import { edgesOf } from "./document";
import { addEdge, addNode, freeId, idRefusal, moveNode, remove, setOnNode } from "./edits";
import { Unfinished, unfinishedProblems } from "./unfinished";

const graph = {
  nodes: { a: { type: "x" }, ab: { type: "x" }, t: { type: "x" } },
  edges: [
    { from: "a.error", to: "ab" },
    { from: "t", to: "a.tools" },
  ],
  layout: { nodes: { a: { x: 1, y: 2 } }, notes: [{ text: "kept" }] },
};

test("a new node gets an unused id from the last word of its type", () => {
  const one = addNode(graph, freeId(graph, "output.webhook", []), "output.webhook", { x: 0.4, y: 9.6 });
  expect(at(one, "nodes", "webhook")).toEqual({ type: "output.webhook" });
  expect(at(one, "layout", "nodes", "webhook")).toEqual({ x: 0, y: 10 });
  expect(freeId(one, "output.webhook", [])).toBe("webhook_2");
});

test("an edit shares what it does not change", () => {
  const edited = setOnNode(graph, "a", "label", "A");
  expect(at(edited, "nodes", "ab")).toBe(graph.nodes.ab);
  expect(edgesOf(edited)).toBe(edgesOf(graph));
  expect(graph.nodes.a).toEqual({ type: "x" });
});

test("an id must be a name, and unused", () => {
  const refused = ["", "1a", "a.b", "a b", "ab", "constructor", "उत्तर", "_1"].filter((id) => idRefusal(graph, id, []));
  expect(refused).toEqual(["", "1a", "a.b", "a b", "ab"]);
});

test("a removed node takes its edges and its position", () => {
  expect(remove(graph, ["a"])).toEqual({
    nodes: { ab: { type: "x" }, t: { type: "x" } },
    edges: [],
    layout: { nodes: {}, notes: [{ text: "kept" }] },
  });
});

test("a removed edge leaves its nodes", () => {
  expect(remove(graph, ["t → a.tools"])).toEqual({ ...graph, edges: [{ from: "a.error", to: "ab" }] });
});

test("an edge is added once", () => {
  const wired = addEdge(graph, { node: "a", port: "" }, { node: "ab", port: "" });
  expect(edgesOf(wired).map(({ id }) => id)).toEqual(["a.error → ab", "t → a.tools", "a → ab"]);
  expect(addEdge(wired, { node: "a", port: "" }, { node: "ab", port: "" })).toBe(wired);
});

test("unfinished JSON is a problem at its field", () => {
  const edited = setOnNode(graph, "t", "settings", { list: [{ body: new Unfinished("{", "Oops.") }] });
  expect(unfinishedProblems(edited, [])).toMatchObject([{ node: "t", field: "list[0].body", message: "Oops." }]);
});

test("differences name each node and edge that differs", () => {
  const mine = moveNode(setOnNode(remove(graph, ["t"]), "ab", "label", "B"), "a", { x: 5, y: 5 });
  expect(differences(mine, graph, [])).toEqual([
    "t is only in the saved one",
    "t → a.tools is only in the saved one",
    "ab has other settings",
    "The layout differs",
  ]);
});
