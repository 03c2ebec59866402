import { expect, test } from "vitest";
import { at } from "../json";
import { contentsOf, type Types } from "./bodies";
import { boxesOf, overlap } from "./boxes";
import { asClipping, clip, idsToChange, paste } from "./clipping";
import { compare } from "./comparison";
import { nodesOf, positionOf } from "./document";
import { remove, setSetting } from "./edits";
import { layOut } from "./layout";
import { notesOf } from "./notes";

const types: Types = [{ name: "each", form: { properties: { body: { "x-kind": "body" } } } }];
const body = { nodes: { a: { type: "x" }, a_2: { type: "x" } }, edges: [{ from: "a.error", to: "a_2" }] };
const graph = layOut(
  {
    nodes: { start: { type: "x" }, each: { type: "each", settings: { body } } },
    edges: [{ from: "start", to: "each" }],
    layout: { notes: ["Plain text"] },
  },
  types,
);
const edges = (document: typeof graph) => contentsOf({ document, types }).edges.map(({ id }) => id);

test("a frame is copied once with its body, and a pasted one covers nothing", () => {
  const { clipping, taken } = clip(graph, ["each/a", "each", "start → each", "note:0"], types);
  expect([taken, clipping.edges]).toEqual([["each", "note:0"], []]);
  const { document, selection } = paste(remove(graph, ["each"]), clipping, "", types, positionOf(graph, "start"));
  expect(selection).toEqual(["each", "note:1"]);
  expect(positionOf(document, "each/a_2")).toEqual(positionOf(graph, "each/a_2"));
  expect(notesOf(document).get("note:1")?.text).toBe("Plain text");
  const [one, other] = boxesOf(document, types);
  expect(one && other && overlap(one, other)).toBe(false);
});

test("nodes cut from a body keep their edge, in or out of a frame", () => {
  const { clipping, taken } = clip(graph, ["each/a", "each/a_2"], types);
  const cut = remove(graph, taken);
  expect(edges(paste(cut, clipping, "", types).document)).toEqual(["start → each", "a.error → a_2"]);
  expect(edges(paste(cut, clipping, "each", types).document)).toEqual(edges(graph));
});

test("new ids clash with none at any depth, nor with each other", () => {
  const clipping = { nodes: { ...nodesOf(graph), start_2: { type: "x" } } };
  expect(idsToChange(graph, clipping, types)).toEqual({
    start: "start_3",
    each: "each_2",
    "each/a": "a_3",
    "each/a_2": "a_4",
  });
});

test.each([
  [{ version: 1, nodes: { a: { type: "x" } } }, ["a"]],
  [{ nodes: { type: "x" }, type: { type: "x" } }, ["nodes", "type"]],
  [{ type: "output.email", settings: {} }, ["email"]],
  [{ type: "object", properties: {} }, undefined],
  [{ judge: { threshold: 1 } }, undefined],
  ["text", undefined],
])("%j holds the nodes %j", (value, ids) => {
  const clipping = asClipping(value);
  expect(clipping && Object.keys(nodesOf(clipping))).toEqual(ids);
});

test("a comparison looks into bodies, and draws what they lost", () => {
  const later = setSetting(remove(graph, ["each/a"]), "each/a_2", "judge", { criteria: [1] });
  const { document, changes, settings } = compare(graph, later, types);
  expect([...changes]).toEqual([
    ["each/a_2", "changed"],
    ["each/a", "removed"],
    ["each/a.error → a_2", "removed"],
  ]);
  expect(settings.get("each/a_2")).toEqual([{ field: "judge.criteria", before: undefined, after: [1] }]);
  expect(edges(document)).toEqual(edges(graph));
  expect(at(compare(graph, remove(graph, ["each"]), types).document, "nodes")).toEqual(graph.nodes);
});
