import type { Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { asText, at } from "../src/json";
import { button, field, group, node, nodesOutOfView, region, runIs, shows, letGo } from "./hands";
import { startLine } from "./line";
import { accessible, photograph, test } from "./rig";

function gate() {
  let open = () => {};
  return { until: new Promise<void>((resolve) => (open = resolve)), open: () => open() };
}

const rows = (page: Page) => page.getByRole("treeitem");
const row = (page: Page, name: string | RegExp) => page.getByRole("treeitem", { name, exact: true });
const picked = (page: Page) => page.getByRole("treeitem", { selected: true }).getAttribute("aria-label");
const selectedNodes = (page: Page) =>
  page.locator(".react-flow__node.selected").evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel));

test("an agent is watched live, through a cut connection, and says why it called its model", async ({
  page,
  tenon,
  outside,
  expectedErrors,
}) => {
  expectedErrors.push(/WebSocket connection to .* failed|net::ERR_/);
  const { url } = outside;
  const price = { input: 2, output: 10 };
  await tenon.call("PUT", "/connections/local", { type: "openai_compatible", base_url: `${url}/v1`, price });
  const criteria = [
    { name: "grounded", description: "It keeps to what the shop said." },
    { name: "names the day", rule: 'candidate.text contains "Monday"' },
  ];
  const clerk = { model: "local/tiny", prompt: "Where is it?", max_iterations: 6, max_retries: 2, judge: { criteria } };
  await tenon.call("PUT", "/graphs/desk", {
    version: 1,
    name: "desk",
    nodes: {
      ticket: { type: "input" },
      clerk: { type: "agent", settings: clerk },
      look_up: { type: "http", settings: { description: "Reads the order.", url: `${url}/orders/7` } },
      check: { type: "approval", settings: { message: "{{ nodes.clerk.text }}" } },
    },
    edges: [
      { from: "ticket", to: "clerk" },
      { from: "look_up", to: "clerk.tools" },
      { from: "clerk", to: "check" },
    ],
  });
  const [first, last] = [gate(), gate()];
  const usage = { prompt_tokens: 1000, completion_tokens: 50 };
  const call = { name: "look_up", arguments: "{}" };
  const answer = `It left on **Monday**. ![parcel](${url}/pixel.png) <img src="${url}/tag.png"> [Track it](${url}/track) [or here](javascript:alert(1))`;
  outside.turns.push(
    { text: "Let me look.", until: first.until, call, usage },
    { usage }, // An empty response is a provider's failure.
    { call, usage },
    { text: "It left on Friday.", usage },
    { text: '{"grounded": {"reason": "The shop said Monday.", "score": 0.2}}', usage },
    { text: answer, until: last.until, usage },
    { text: '{"grounded": {"reason": "It is what the shop said.", "score": 0.9}}', usage },
  );
  const id = asText(at(await tenon.call("POST", "/graphs/desk/runs", { draft: true }), "id"));

  const line = await startLine(tenon.origin);
  onTestFinished(() => line.close());
  tenon.origin = line.origin;
  await page.goto(`${line.origin}/runs/${id}`);
  await shows(node(page, "clerk"), "Let me look.");
  await shows(row(page, "clerk, running"), "Let me look.");

  // Three rounds happen while the line is down, and a fourth is half written when it is back.
  line.cut();
  await shows(field(page, "Connection"), "Offline");
  await photograph(page, "offline");
  first.open();
  await expect.poll(() => outside.turns.length).toBe(1);
  line.mend();
  await shows(node(page, "clerk"), "or here");
  expect(await field(page, "Connection").innerText()).toBe("");
  await photograph(page, "live");
  await page.context().setOffline(true);
  await shows(field(page, "Connection"), "Offline");
  last.open();
  await page.context().setOffline(false);
  await runIs(page, "waiting");
  await field(page, "Show every event").check();
  const journal = at(await tenon.call("GET", `/runs/${id}/events`), "events") as unknown[];
  await expect.poll(() => region(page, "Journal").getByRole("listitem").count()).toBe(journal.length);

  const counters = async () => (await field(node(page, "clerk"), "Counters of clerk").innerText()).split(/\s+/);
  expect(await counters()).toEqual(["1/3", "recoveries", "4/6", "rounds", "1/2", "rewrites"]);
  await shows(node(page, "look_up"), "2 calls");
  expect(await page.locator(".edge-count text").allTextContents()).toEqual(["2 calls"]);
  await field(page, "Height of the trace").focus();
  for (let i = 0; i < 4; i++) await page.keyboard.press("ArrowUp");
  expect(await rows(page).evaluateAll((all) => all.map((one) => `${one.ariaLevel} ${one.ariaLabel}`))).toEqual([
    "1 ticket, succeeded",
    "1 clerk, succeeded",
    "2 Round 1, succeeded",
    "3 local/tiny, succeeded",
    "3 look_up, succeeded",
    "2 Round 2, continue, succeeded",
    "3 local/tiny, failed",
    "3 local/tiny, recover, succeeded",
    "3 look_up, succeeded",
    "2 Round 3, continue, succeeded",
    "3 local/tiny, succeeded",
    "3 Judge local/tiny, succeeded",
    "2 Round 4, rewrite, succeeded",
    "3 local/tiny, succeeded",
    "3 Judge local/tiny, succeeded",
    "1 check, waiting",
    "2 Approval, waiting",
  ]);
  await shows(row(page, "clerk, succeeded"), "7,350\n$0.018");
  await shows(row(page, /^Round 1/), "1,050\n$0.0025");
  const starts = await page
    .locator("[data-kind=round] .span-bar")
    .evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().x));
  expect(starts).toEqual([...new Set(starts)].sort((a, b) => a - b));
  for (let i = 0; i < 4; i++) await page.keyboard.press("ArrowDown");

  // From the canvas to the trace, and by the keys back to the canvas.
  await button(page, "Approve").click();
  await runIs(page, "succeeded");
  await node(page, "clerk").locator("header").click();
  expect(await picked(page)).toBe("clerk, succeeded");
  const calls = await field(page, "Calls").getByRole("button").allInnerTexts();
  expect(
    calls.map((text) =>
      text
        .replace(/\s+/g, " ")
        .replace(/\d+ ms/, "…")
        .trim(),
    ),
  ).toEqual([
    "Round 1 first The request",
    "Round 2 continue Results of look_up",
    "recover local/tiny: empty. Tried again after …",
    "Round 3 continue Results of look_up",
    "Round 4 rewrite The judge gave 0.1, against 0.7",
  ]);
  const cells = (name: RegExp) =>
    group(page, "Candidates").getByRole("row", { name }).getByRole("cell").allInnerTexts();
  expect([await cells(/^grounded/), await cells(/^names the day/), await cells(/^Score/)]).toEqual([
    ["0.2", "0.9"],
    ["0", "1"],
    ["0.1", "0.95"],
  ]);
  await shows(group(page, "Its text").locator("strong"), "Monday");
  await accessible(page);
  await photograph(page, "agent", true);
  await button(page, "Compare").click();
  const dialog = page.getByRole("dialog");
  await shows(dialog.getByRole("row", { name: /^Text/ }), "It left on Friday.");
  await shows(dialog.getByRole("row", { name: /^grounded/ }), "The shop said Monday.");
  const links = await dialog.getByRole("link").evaluateAll((all) => all.map((a) => a.getAttribute("href")));
  expect(links).toEqual([`${url}/pixel.png`, `${url}/track`]);
  await accessible(page);
  await photograph(page, "candidates", true);
  await page.keyboard.press("Escape");

  await page.getByRole("tree").focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowDown"]) await page.keyboard.press(key);
  expect([await picked(page), await selectedNodes(page)]).toEqual(["look_up, succeeded", ["Node look_up"]]);
  await shows(group(region(page, "Selected step"), "Result"), "<img src=/x");
  for (const key of ["ArrowLeft", "ArrowLeft", "ArrowDown"]) await page.keyboard.press(key);
  expect([await picked(page), await selectedNodes(page)]).toEqual(["Round 2, continue, succeeded", ["Node clerk"]]);
  for (const key of ["End", "ArrowUp", "ArrowUp", "ArrowUp"]) await page.keyboard.press(key);
  await shows(group(region(page, "Selected step"), "Response"), "Image: parcel");
  await photograph(page, "step", true);
  expect(await page.locator("main img").count()).toBe(0);
  expect(outside.reads).toEqual(["/orders/7", "/orders/7"]);
});

test("a long run has counts on its edges, and a trace that draws only what is in view", async ({ page, tenon }) => {
  const body = {
    nodes: {
      size: { type: "switch", settings: { cases: [{ port: "large", when: "item > 100" }] } },
      halve: { type: "transform", settings: { value: "{{ item / 2 }}" } },
    },
    edges: [{ from: "size.large", to: "halve" }],
  };
  await tenon.call("PUT", "/graphs/many", {
    version: 1,
    name: "many",
    nodes: {
      start: { type: "input" },
      each: { type: "for_each", settings: { items: "{{ 1..300 }}", body, result: "{{ item }}", concurrency: 1 } },
      done: { type: "transform", settings: { value: "{{ len(nodes.each) }}" } },
    },
    edges: [
      { from: "start", to: "each" },
      { from: "each", to: "done" },
    ],
  });
  const id = asText(at(await tenon.call("POST", "/graphs/many/runs?wait=60s", { draft: true }), "id"));
  await page.goto(`/graphs/many/runs/${id}`);
  await shows(region(page, "Trace"), "903 steps");
  await shows(node(page, "each/halve"), "200 succeeded");
  expect((await page.locator(".edge-count text").allTextContents()).sort()).toEqual(["200×", "300"]);
  expect(await rows(page).count()).toBeLessThan(40);

  // An item that is picked in the panel is opened and scrolled to.
  await node(page, "each/halve").locator("header").click();
  await field(page, "Go to index").pressSequentially("249");
  await shows(region(page, "Selected node"), "125");
  await row(page, "each[249], succeeded").waitFor();
  expect(await picked(page)).toBe("halve, succeeded");
  await accessible(page);
  await photograph(page, "items", true);
  await row(page, "each[248], succeeded").dblclick();
  await page.keyboard.press("ArrowDown");
  await shows(region(page, "Selected node"), "each[248]/size");

  // A node that is out of view is brought back.
  await page.mouse.move(300, 80);
  await page.mouse.down();
  await page.mouse.move(1000, 90, { steps: 3 });
  await letGo(page);
  expect(await nodesOutOfView(page)).toContain("Node done");
  await page.getByRole("tree").press("End");
  await expect.poll(() => nodesOutOfView(page)).not.toContain("Node done");
  await button(page, "Collapse all").click();
  expect(await rows(page).count()).toBe(3);
  await button(page, "Hide").click();
  expect(await rows(page).count()).toBe(0);
});
