import type { Route } from "playwright-core";
import { expect } from "vitest";
import { at, toJson } from "../src/json";
import { openDesk } from "./desk";
import * as hands from "./hands";
import { addNode, button, checked, field, link, node, save, select, shows, type, wire } from "./hands";
import { admin, photograph, test } from "./rig";

test("problems show on the node and beside the field, and an emptied field is unset", async ({
  page,
  tenon,
  outside,
}) => {
  await openDesk(page, tenon, outside);
  await select(page, "clerk");
  await hands.unfold(page, "More settings");
  const limit = field(page, "Most responses");
  await type(limit, "lots");
  await shows(node(page, "clerk"), "max_iterations");
  await shows(page.locator(".field", { has: limit }), "Most responses must be a whole number");
  expect(await limit.getAttribute("aria-invalid")).toBe("true");
  await photograph(page, "problem");
  await type(limit, "");
  await page.getByRole("radio", { name: "Off" }).click();
  await page.getByRole("radio", { name: "Auto" }).click();
  await page.getByText("Saved", { exact: true }).waitFor();

  await page.getByText("Judge", { exact: true }).click();
  await button(page, "Add to Criteria").click();
  const criterion = page.getByRole("group", { name: "Criteria 1" });
  await expect.poll(() => field(criterion, "Name").getAttribute("aria-invalid")).toBe("true");
  await type(field(criterion, "Name"), "kind");
  await type(field(criterion, "Description"), "It is kind.");
  await hands.unfold(criterion, "More");
  await type(field(criterion, "Weight"), "0.50");
  await field(criterion, "Required").check();
  await type(field(page, "Provider retries"), "0");
  await checked(page);
  expect(await page.locator("[aria-invalid=true]").count()).toBe(0);
  await photograph(page, "judge");
  await save(page);
  expect(at(await tenon.call("GET", "/graphs/desk"), "document", "nodes", "clerk", "settings")).toEqual({
    model: "local/tiny",
    prompt: "Ticket {{ input.id }}",
    provider_retries: 0,
    judge: { criteria: [{ name: "kind", description: "It is kind.", weight: 0.5, required: true }] },
  });
});

test("half-typed JSON outlives its form, and is not saved as something else", async ({ page, tenon, outside }) => {
  await openDesk(page, tenon, outside);
  await select(page, "reply");
  await hands.typeJson(page, "Body", '{"text": ');
  await shows(node(page, "reply"), "This is not JSON");
  await select(page, "clerk");
  await page.getByText("Not saved: body of reply").waitFor();
  await select(page, "reply");
  expect(await hands.textOf(field(page, "Body"))).toBe('{"text": ');
  expect(toJson(await tenon.call("GET", "/graphs/desk"))).not.toContain('"body":null');

  await button(page, "More").click();
  await button(page, "Export as JSON").click();
  await page.getByText("That file lacks what is half typed: body of reply").waitFor();
  await hands.clickEmptyCanvas(page);
  await button(page, "Edit as JSON").click();
  await button(page, "Apply").click();
  await shows(page.getByRole("dialog"), "First, body of reply needs mending");
});

test("wiring, moving, renaming and deleting all survive a reload", async ({ page, tenon }) => {
  await hands.newGraph(page, "sorter");
  await addNode(page, "Input", "start");
  await addNode(page, "Switch", "size");
  await button(page, "Add to Cases").click();
  await type(field(page, "Port"), "big");
  await type(field(page, "When"), "input.n > 9");
  await addNode(page, "Transform", "shape");
  await addNode(page, "HTTP", "spare");
  await wire(page, "Out of start", "Into size");
  await wire(page, "Port big of size", "Into shape");
  await wire(page, "Port error of size", "Into spare");
  await wire(page, "Out of shape", "Into spare");
  await field(page, "Flow edge shape → spare").waitFor({ state: "attached" });

  await select(page, "shape");
  await type(field(page, "Node id"), "size");
  await page.getByText("Another node is named size.").waitFor();
  await type(field(page, "Node id"), "constructor");
  await type(field(page, "Label"), "Builds it");

  await hands.drag(node(page, "constructor").locator("header"), { x: 700, y: 700 });
  await photograph(page, "ports");

  await hands.clickEdge(page, "Flow edge start → size");
  await page.keyboard.press("Delete");
  await select(page, "spare");
  await page.keyboard.press("Backspace");
  await node(page, "spare").waitFor({ state: "detached" });
  const place = () => node(page, "constructor").evaluate((element) => element.style.transform);
  const moved = await place();
  await page.keyboard.press("ControlOrMeta+s");
  await page.getByText("Saved", { exact: true }).waitFor();

  await page.reload();
  await shows(node(page, "constructor"), "Builds it");
  expect(await place()).toBe(moved);
  await field(page, "Flow edge size.big → constructor").waitFor({ state: "attached" });
  const document = at(await tenon.call("GET", "/graphs/sorter"), "document");
  expect(at(document, "edges")).toEqual([{ from: "size.big", to: "constructor" }]);
  expect(Object.keys(at(document, "nodes") ?? {})).toEqual(["start", "size", "constructor"]);
  expect(at(document, "layout", "nodes", "constructor", "y")).toBeGreaterThan(100);
});

test("autosave outlasts an outage and a lost answer, and leaving asks only while it cannot save", async ({
  page,
  tenon,
  outside,
  expectedErrors,
}) => {
  expectedErrors.push(/ERR_CONNECTION_REFUSED/, /ERR_FAILED/, /status of 412/);
  const description = async () => at(await tenon.call("GET", "/graphs/desk"), "document", "description");
  await openDesk(page, tenon, outside);
  await tenon.stop();
  await type(field(page, "Description"), "Typed in an outage");
  await shows(page.locator(".save-state"), "Not saved");
  await photograph(page, "outage");
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await link(page, "Graphs").click();
  await button(page.getByRole("dialog", { name: "Leave with unsaved changes?" }), "Cancel").click();
  await tenon.startAgain();
  await save(page);
  await checked(page);
  expect(await description()).toBe("Typed in an outage");

  // The save arrives and its answer does not, so the next one is stale, but only against this tab's own.
  const loseAnswer = (route: Route) => route.fetch().then(() => route.abort());
  await page.route((url) => url.pathname === "/api/v1/graphs/desk", loseAnswer, { times: 1 });
  await field(page, "Description").fill("Arrived unanswered");
  await shows(page.locator(".save-state"), "Not saved");
  await save(page);

  await field(page, "Description").fill("Left at once");
  await link(page, "Graphs").click();
  await page.getByRole("listitem").filter({ hasText: "Left at once" }).waitFor();
});

test("unsaved work outlives its session", async ({ page, tenon, outside, expectedErrors }) => {
  expectedErrors.push(/status of 401/);
  await openDesk(page, tenon, outside);
  await page.context().clearCookies();
  const checking = await hands.hold(page, "**/check");
  await field(page, "Description").fill("Typed before the session ended");
  const response = await (await checking()).fetch();
  await type(field(page, "Email"), admin.email);
  await type(field(page, "Password"), admin.password);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  // A refusal from before signing in does not ask again.
  await (await checking()).fulfill({ response });
  await save(page);
  await checked(page);
  expect(at(await tenon.call("GET", "/graphs/desk"), "document", "description")).toBe("Typed before the session ended");
  expect(await page.getByRole("dialog").count()).toBe(0);
});

test("a draft of any shape opens, and keeps what the canvas cannot draw", async ({ page, tenon }) => {
  const nodes = { 'a"b': { type: "input" }, gone: null, odd: { type: "teleport", settings: { to: "mars" } } };
  const edges = [{ from: "odd", to: "nowhere" }, 7];
  await tenon.call("PUT", "/graphs/odd", {
    version: 1,
    name: "odd",
    nodes,
    edges,
    layout: { notes: [{ text: "Hi" }] },
  });
  await page.goto("/graphs/odd");
  await shows(node(page, "odd"), "teleport");
  await shows(hands.region(page, "Problems"), "nowhere");
  await type(field(page, "Description"), "Odd");
  await save(page);
  expect(at(await tenon.call("GET", "/graphs/odd"), "document")).toMatchObject({
    nodes,
    edges,
    layout: { notes: [{ text: "Hi" }] },
  });
});

test("a node type that the canvas has never met is edited from its form", async ({ page, tenon, outside }) => {
  const properties = {
    mood: { type: "string", enum: ["calm", "loud"], default: "calm" },
    wrap: { type: "boolean", default: true },
    tags: { type: "array", items: { type: "string" } },
    extras: { type: "object", "x-kind": "fields" },
    via: { type: "string", "x-kind": "model" },
  };
  const form = { type: "object", properties, "x-order": Object.keys(properties) };
  const blank = { outline: { ports: ["", "error"] }, in_body: true };
  const types = [{ name: "shout", title: "Shout", help: "", group: "flow", form, blank }];
  await page.route("**/node-types", (route) => route.fulfill({ json: { types } }));
  await openDesk(page, tenon, outside);
  await addNode(page, "Shout", "loudly");

  await field(page, "Mood").selectOption("loud");
  await field(page, "Wrap").uncheck();
  for (const [i, tag] of ["a", "b", "c"].entries()) {
    await button(page, "Add to Tags").click();
    await type(page.getByRole("textbox", { name: `Tags ${i + 1}` }), tag);
  }
  await button(page, "Move Tags 3 up").click();
  await button(page, "Remove Tags 1").click();
  await button(page, "Add to Extras").click();
  await type(field(page, "Name 1"), "limit");
  await type(field(page, "Value 1"), "5");
  expect(await field(page, "Via").evaluate((input: HTMLInputElement) => input.list?.options[0]?.value)).toBe("local/");
  await save(page);
  expect(at(await tenon.call("GET", "/graphs/desk"), "document", "nodes", "loudly")).toEqual({
    type: "shout",
    settings: { mood: "loud", wrap: false, tags: ["c", "b"], extras: { limit: 5 } },
  });
});
