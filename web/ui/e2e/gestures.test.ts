import type { Page } from "playwright-core";
import { expect } from "vitest";
import { at } from "../src/json";
import { openDesk } from "./desk";
import * as hands from "./hands";
import { boxOf, button, checked, drag, field, group, node, region, select, shows, type, wire } from "./hands";
import { accessible, photograph, test } from "./rig";
import { storedOf } from "./stored";

const edge = (page: Page, name: string) => field(page, name).waitFor({ state: "attached" });
const gone = (page: Page, id: string) => node(page, id).waitFor({ state: "detached" });

test("ports add, insert and refuse, each gesture is one step to undo, and an owner is settled by a button", async ({
  page,
  tenon,
  outside,
}) => {
  const stored = storedOf(page, tenon, "desk");
  const picker = group(page, "Node types");
  await openDesk(page, tenon, outside);
  await shows(node(page, "send"), "Delivers in place of reply");
  await shows(node(page, "reply"), "Delivers only if clerk answers in text");
  await page.getByText("only one sends").waitFor();
  await photograph(page, "editor", true);
  await accessible(page);

  for (const [from, to, why] of [
    ["Out of result", "Into clerk", "clerk runs before result, so this would make a cycle"],
    ["Out of ticket", "Tools of clerk", "A diamond is for tools"],
    ["Out of ticket", "Out of reply", "Both are ways out"],
    ["Out of clerk", "look_up", "look_up is a tool"],
  ] as const) {
    await wire(page, from, to);
    await shows(page.getByRole("alert"), why);
  }
  await photograph(page, "refusal");
  await button(page, "Dismiss").click();
  expect(await button(page, "Undo").isDisabled()).toBe(true);

  await wire(page, "Out of ticket", "reply");
  await edge(page, "Flow edge ticket → reply");
  await photograph(page, "arch");
  await button(page, "Undo").click();

  // From a port into empty space: only what fits is offered, and one undo takes the node and its edge.
  const ticket = await boxOf(node(page, "ticket"));
  await drag(page.getByTitle("Tools of clerk"), { x: ticket.x + 100, y: ticket.y + 420 });
  await button(picker, "SQL").waitFor();
  expect(await picker.getByRole("button", { name: /^(Webhook|Switch|Input)$/ }).count()).toBe(0);
  await photograph(page, "picker-port", true);
  await accessible(page);
  await button(picker, "SQL").click();
  await edge(page, "Tool edge sql → clerk.tools");
  expect((await boxOf(node(page, "sql"))).y).toBeCloseTo(ticket.y + 420, -1);
  await button(page, "Undo").click();
  await gone(page, "sql");
  expect(await button(page, "Undo").isDisabled()).toBe(true);

  const middle = await boxOf(field(page, "Flow edge ticket → clerk"));
  await page.mouse.move(middle.x + middle.width / 2, middle.y + middle.height / 2);
  await photograph(page, "insert");
  await field(page, "Flow edge ticket → clerk").locator(".insert").click();
  await button(picker, "Switch").click();
  await edge(page, "Flow edge switch.default → clerk");
  expect((await stored.edges()).filter((one) => /ticket|switch/.test(one))).toEqual([
    "ticket switch",
    "switch.default clerk",
  ]);
  const [inserted, next] = [await boxOf(node(page, "switch")), await boxOf(node(page, "clerk"))];
  expect(next.x).toBeGreaterThan(inserted.x + inserted.width);
  await page.keyboard.press("ControlOrMeta+z");
  await edge(page, "Flow edge ticket → clerk");
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await node(page, "switch").waitFor();
  await button(page, "Undo").click();
  await gone(page, "switch");
  await button(page, "Add node").click();
  const last = await boxOf(field(page, "Flow edge reply → result"));
  await drag(button(picker, "Wait"), { x: last.x + last.width / 2, y: last.y + last.height / 2 });
  await edge(page, "Flow edge wait → result");
  await button(page, "Undo").click();
  await page.getByTitle("Port error of clerk").click();
  await button(picker, "result").click();
  await edge(page, "Flow edge clerk.error → result");
  await button(page, "Undo").click();

  await select(page, "result");
  await type(field(page, "Label"), "The end");
  await button(page, "Undo").click();
  expect(await field(page, "Label").inputValue()).toBe("");

  await select(page, "send");
  await field(page, "Terminal").uncheck();
  await hands.clickEmptyCanvas(page);
  await button(region(page, "Problems"), "Send once: make send terminal").waitFor();
  await photograph(page, "ambiguous", true);
  await button(page, "Send both: give them separate channels").click();
  await shows(node(page, "send"), "Delivers when clerk calls it");
  await button(page, "Undo").click();
  await select(page, "reply");
  await button(region(page, "Who sends"), "Send once: make send terminal").waitFor();
  await photograph(page, "ambiguous-node");
  await button(region(page, "Who sends"), "Send once: make send terminal").click();
  await hands.clickEmptyCanvas(page);
  await shows(region(page, "Who delivers"), "send delivers; reply only if clerk answers in text");

  await button(page, "Add a sticky note").click();
  await expect.poll(() => page.locator(".sticky textarea:focus").count()).toBe(1);
  await page.keyboard.type("Ask <b>billing</b> first");
  await field(page, "green").check();
  const note = await boxOf(field(page, "Note 1"));
  await drag(page.locator(".react-flow__resize-control"), { x: note.x + note.width + 60, y: note.y + note.height });
  await photograph(page, "note", true);
  await hands.clickEmptyCanvas(page);
  await shows(field(page, "Note 1"), "Ask <b>billing</b> first");
  await drag(field(page, "Note 1"), { x: ticket.x + 120, y: ticket.y - 140 });
  const [written] = (await stored.value("layout", "notes")) as unknown[];
  expect(written).toMatchObject({ text: "Ask <b>billing</b> first", color: "green" });
  expect(at(written, "width")).toBeGreaterThan(250);

  const tidy = await stored.value("layout", "nodes");
  await drag(node(page, "reply").locator("header"), { x: ticket.x + 100, y: ticket.y + 420 });
  expect(await stored.value("layout", "nodes")).not.toEqual(tidy);
  await button(page, "Tidy up").click();
  expect(await stored.value("layout", "nodes")).toEqual(tidy);

  await button(page, "Minimap").click();
  await expect.poll(() => page.locator(".react-flow__minimap-node").count()).toBe(7);
  await photograph(page, "minimap", true);
  const before = await boxOf(node(page, "ticket"));
  const map = await boxOf(page.locator(".react-flow__minimap"));
  await drag(page.locator(".react-flow__minimap"), { x: map.x + map.width - 20, y: map.y + map.height / 2 });
  expect((await boxOf(node(page, "ticket"))).x).toBeLessThan(before.x - 100);
});

const fromTheDocs = `  claim: {type: state, settings: {op: add_if_new, key: "seen/{{ input.id }}"}}\r
  fresh: {type: switch, settings: {cases: [{port: new, when: nodes.claim.new}]}} # Only once.\r\n`;

test("a rename rewrites what refers to the node, and nodes go between graphs as text", async ({
  page,
  tenon,
  outside,
}) => {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  const stored = storedOf(page, tenon, "desk");
  await openDesk(page, tenon, outside);
  await tenon.call("PUT", "/graphs/desk/fixture", { cases: [{ name: "one", models: { clerk: [{ text: "Hi" }] } }] });
  await select(page, "clerk");
  await hands.rename(page, "접수");
  await page.getByText("The graph’s cases still say clerk.").waitFor();
  await photograph(page, "renamed");
  await button(page, "Update the cases").click();
  await page.getByText("The cases now say 접수.").waitFor();
  expect(await tenon.call("GET", "/graphs/desk/fixture")).toEqual({
    cases: [{ name: "one", models: { 접수: [{ text: "Hi" }] } }],
  });
  expect(await stored.value("nodes", "reply", "settings", "body")).toEqual({ text: "{{ nodes.접수.text }}" });
  await button(page, "Undo").click();
  await node(page, "clerk").waitFor();
  expect(await stored.value("nodes", "reply", "settings", "body")).toEqual({ text: "{{ nodes.clerk.text }}" });

  // A box takes the tools, and Shift adds two more.
  const [first, last] = [await boxOf(node(page, "look_up")), await boxOf(node(page, "send"))];
  await page.keyboard.down("Shift");
  await page.mouse.move(first.x - 20, first.y - 20);
  await page.mouse.down();
  await page.mouse.move(last.x + last.width + 20, last.y + last.height + 60, { steps: 4 });
  await hands.letGo(page);
  for (const id of ["clerk", "reply"]) await node(page, id).locator("header").click();
  await page.keyboard.up("Shift");
  await expect.poll(() => page.locator(".react-flow__node.selected").count()).toBe(4);
  await photograph(page, "selected");
  await page.keyboard.press("ControlOrMeta+d");
  await edge(page, "Tool edge send_2 → clerk_2.tools");
  expect(await stored.value("nodes", "reply_2", "settings", "body")).toEqual({ text: "{{ nodes.clerk_2.text }}" });
  await photograph(page, "duplicated");
  await page.keyboard.press("ControlOrMeta+x");
  await gone(page, "clerk_2");

  const nodes = { start: { type: "input" }, clerk_2: { type: "transform" } };
  await tenon.call("PUT", "/graphs/other", { version: 1, name: "other", nodes });
  await hands.save(page);
  await page.goto("/graphs/other");
  await checked(page);
  const other = storedOf(page, tenon, "other");
  await page.keyboard.press("ControlOrMeta+v");
  await node(page, "clerk_3").waitFor();
  expect(await other.edges()).toEqual(["look_up_2 clerk_3.tools", "send_2 clerk_3.tools", "clerk_3 reply_2"]);
  expect(await other.value("nodes", "reply_2", "settings", "body")).toEqual({ text: "{{ nodes.clerk_3.text }}" });

  const copy = (text: string) => page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await copy(fromTheDocs);
  for (const id of ["fresh", "fresh_2"]) {
    await page.keyboard.press("ControlOrMeta+v");
    await node(page, id).waitFor();
  }
  expect(await other.value("nodes", "fresh_2", "settings", "cases")).toEqual([
    { port: "new", when: "nodes.claim_2.new" },
  ]);
  await copy("Dear Ana");
  await page.keyboard.press("ControlOrMeta+v");
  await page.getByText("The clipboard holds no nodes.").waitFor();

  // A second message does not cover the first.
  await wire(page, "Out of clerk_3", "Out of reply_2");
  const upper = await boxOf(page.getByText("The clipboard holds no nodes."));
  const lower = await boxOf(page.getByText("Both are ways out"));
  await photograph(page, "two-messages");
  expect(lower.y).toBeGreaterThan(upper.y + upper.height);
});
