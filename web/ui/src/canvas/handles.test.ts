import { expect, test } from "vitest";
import type { Outline } from "../api/contract";
import { readEdge } from "../document/document";
import { asToolHandle, endsOf, handlesOf, inHandle, outHandle, portsOf, toolsHandle } from "./handles";

const outline: Outline = {
  entry: false,
  ports: ["", "error"],
  takes_tools: false,
  can_be_tool: true,
  is_tool: false,
  terminal: false,
  writes: false,
  has_body: false,
  summary: "",
};

test.each([
  ["a", "b"],
  ['a.큰"', "b"],
  ["a", "b.tools"],
])("the handles of %s → %s give the same edge back", (from, to) => {
  const edge = readEdge({ from, to });
  expect(endsOf({ source: "a", target: "b", ...handlesOf(edge) })).toEqual([edge.from, edge.to]);
});

test("a flow port and a tool port do not fit, nor does a node fit itself", () => {
  expect(endsOf({ source: "a", target: "b", sourceHandle: outHandle(""), targetHandle: toolsHandle })).toBeUndefined();
  expect(endsOf({ source: "a", target: "b", sourceHandle: asToolHandle, targetHandle: inHandle })).toBeUndefined();
  expect(endsOf({ source: "a", target: "a", sourceHandle: outHandle(""), targetHandle: inHandle })).toBeUndefined();
});

test("a node's first edge makes it a step or a tool", () => {
  const ports = (...edges: object[]) => portsOf("a", outline, edges.map(readEdge));
  expect(ports()).toEqual({ in: true, out: ["", "error"], tools: false, asTool: true });
  expect(ports({ from: "a", to: "b.tools" })).toEqual({ in: false, out: [], tools: false, asTool: true });
  expect(ports({ from: "b", to: "a" }).asTool).toBe(false);
  expect(ports({ from: "a.gone", to: "b" }).out).toEqual(["", "gone", "error"]);
});
