import type { Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { asText, at } from "../src/json";
import { button, field, link, node, region, runIs, shows, type } from "./hands";
import { accessible, photograph, test } from "./rig";

const graphOf = (name: string, nodes: Record<string, object>) => ({
  version: 1,
  name,
  nodes: { start: { type: "input" }, ...nodes },
  edges: Object.keys(nodes).map((to) => ({ from: "start", to })),
});

test("runs are filtered, searched and paged by their URL, and one is loaded into the draft", async ({
  page,
  tenon,
}) => {
  const start = async (graph: string, request: object) =>
    asText(at(await tenon.call("POST", `/graphs/${graph}/runs?wait=60s`, request), "id"));
  const publish = async (graph: ReturnType<typeof graphOf>) => {
    await tenon.call("PUT", `/graphs/${graph.name}`, graph);
    await tenon.call("POST", `/graphs/${graph.name}/publish`);
  };
  const list = page.getByRole("list", { name: "Runs" }).getByRole("listitem");
  const count = (n: number) => expect.poll(() => list.count()).toBe(n);
  await link(page, "Runs").click();
  await page.getByRole("heading", { name: "No runs yet" }).waitFor();

  await publish(graphOf("shop", { greet: { type: "output.response", settings: { value: "Dear {{ input.name }}" } } }));
  const old = await start("shop", { input: { name: "고객", order: 4711 }, user: "u-1", conversation: "c-1" });
  await publish(graphOf("shop", { total: { type: "output.response", settings: { value: "{{ input.price * 2 }}" } } }));
  await Promise.all(Array.from({ length: 50 }, (_, price) => start("shop", { input: { price }, user: "u-2" })));
  await start("shop", { input: { cost: "Two parcels to the harbour" }, user: "u-1" });
  await publish(graphOf("gone", { note: { type: "transform", settings: { value: 1 } } }));
  await start("gone", {});
  await tenon.call("DELETE", "/graphs/gone");

  // The list keeps itself fresh.
  await count(50);
  await accessible(page);
  await photograph(page, "all-runs", true);
  await link(page, "Older runs").click();
  await count(3);
  await link(page, "Newest runs").click();
  await page.getByRole("link", { name: /^gone/ }).click();
  await shows(node(page, "note"), "succeeded");
  await page.goBack();

  await field(page, "Graph").selectOption("shop");
  await field(page, "Version").selectOption("Version 2");
  await type(field(page, "User"), "u-1");
  await count(1);
  await shows(list, "failed");
  await field(page, "Status").selectOption("Succeeded");
  await page.getByRole("heading", { name: "No run matches" }).waitFor();
  await field(page, "Version").selectOption("Any version");
  await field(page, "Time").selectOption("Last hour");
  await type(field(page, "Conversation"), "c-1");
  await page.waitForURL("/runs?graph=shop&user=u-1&status=succeeded&time=hour&conversation=c-1");
  await page.reload();
  await shows(list, old.slice(-8));
  expect(await field(page, "Status").inputValue()).toBe("succeeded");
  await field(page, "Time").selectOption("Between…");
  await field(page, "Before").fill("2020-01-01T00:00");
  await count(0);
  await photograph(page, "no-match", true);
  await link(page, "Clear filters").click();
  await count(50);
  expect(await field(page, "User").inputValue()).toBe("");

  // Among very many runs, the server answers with pages that have no match yet.
  await page.goto("/graphs/shop/runs");
  const further = { runs: [], next_cursor: old, searched_to: "2020-01-01T00:00:00Z" };
  await page.route("**/runs?search=needle*", (route) => route.fulfill({ json: further }));
  await type(field(page, "Search runs"), "needle");
  await shows(field(page, "Pages"), "Only the runs back to");
  await link(page, "Search older runs").click();
  await page.waitForURL(`**/runs?search=needle&cursor=${old}`);
  await type(field(page, "Search runs"), "HARBOUR");
  await count(1);
  await type(field(page, "Search runs"), "dear 고객");
  await shows(list, old.slice(-8));
  await list.getByRole("link").click();
  await shows(node(page, "greet"), "succeeded");
  expect(await node(page, "total").count()).toBe(0);
  await button(page, "Load into draft").click();
  await node(page, "total").waitFor();
  await expect.poll(() => region(page, "Try").locator("input, textarea").evaluateAll(valuesOf)).toContain("4711");
});

const valuesOf = (all: HTMLInputElement[]) => all.map(({ value }) => value).join(" ");
const overflow = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth - 390);

test("the inbox is worked through on a phone, while someone else decides too", async ({
  page,
  browser,
  tenon,
  outside,
}) => {
  const post = { method: "POST", url: `${outside.url}/refunds`, body: { note: "{{ input.note }}" } };
  const fields = [{ name: "amount", type: "number", value: 12.5 }];
  const ask = async (graph: ReturnType<typeof graphOf>, note: string) => {
    await tenon.call("PUT", `/graphs/${graph.name}`, graph);
    const run = await tenon.call("POST", `/graphs/${graph.name}/runs?wait=60s`, {
      draft: true,
      input: { note },
      user: "rider-7",
    });
    const [pending] = at(run, "pending") as unknown[];
    return { run: asText(at(run, "id")), id: asText(at(pending, "id")) };
  };
  await link(page, "Inbox").click();
  await page.getByRole("heading", { name: "Nothing waits for a decision" }).waitFor();
  const refunds = graphOf("refunds", { refund: { type: "http", settings: { ...post, approval: "always" } } });
  outside.statuses.push(500);
  await ask(graphOf("payouts", { pay: { type: "http", settings: post } }), "Payout for March");
  await ask(
    graphOf("claims", { review: { type: "approval", settings: { message: "{{ input.note }}", fields } } }),
    "Is this amount right?",
  );
  const contested = await ask(refunds, "A broken bell");
  const mine = await ask(refunds, `A late parcel ![x](${outside.url}/pixel.png) ${"long".repeat(30)}`);
  await link(page, "Inbox, 4 waiting").waitFor();
  await page.getByRole("link", { name: /A broken bell/ }).click();
  await region(page, "refund needs your approval").waitFor();
  await shows(page.getByRole("article"), "This run of the draft is real");
  await accessible(page);
  await photograph(page, "inbox", true);

  const context = await browser.newContext({
    baseURL: tenon.origin,
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
  });
  onTestFinished(() => context.close());
  context.setDefaultTimeout(20_000);
  const errors: string[] = [];
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (error) => errors.push(String(error.error())));
  const phone = await context.newPage();
  const outcome = phone.getByRole("article").getByRole("status");

  const invitation = await tenon.call("POST", "/invitations", { email: "approver@example.com", role: "approver" });
  await phone.goto(asText(at(invitation, "url")));
  await field(phone, "Password").fill("an approver's password");
  await phone.keyboard.press("Enter");
  await link(phone, "Inbox, 4 waiting").waitFor();

  // A question's own link only shows it.
  await phone.goto(`/inbox/${mine.run}/${mine.id}`);
  await shows(field(phone, "Request"), "A late parcel");
  expect(outside.writes).toHaveLength(1);
  expect(await overflow(phone)).toBe(0);
  expect((await button(phone, "Approve").boundingBox())?.height).toBeGreaterThanOrEqual(44);
  await accessible(phone);
  await photograph(phone, "phone-question");
  await link(phone, "All questions").tap();
  await link(phone, "Inbox, 4 waiting").waitFor();
  expect(await overflow(phone)).toBe(0);
  await photograph(phone, "phone-list");
  await phone.getByRole("link", { name: /A late parcel/ }).tap();
  await button(phone, "Approve").tap();
  await shows(outcome, "You approved this.");
  await expect.poll(() => outside.writes.length).toBe(2);

  // The other decision lands while the phone's is on its way.
  await link(phone, "Next question").tap();
  await shows(field(phone, "Request"), "A broken bell");
  await phone.route(`**/${contested.run}/decisions`, async (route) => {
    await tenon.call("POST", `/runs/${contested.run}/decisions`, {
      id: contested.id,
      decision: "reject",
      reason: "Paid already.",
    });
    await route.continue();
  });
  await button(phone, "Approve").tap();
  await shows(outcome, "rejected this. That came first, so your answer changed nothing.");
  expect(await phone.getByRole("alert").count()).toBe(0);
  await photograph(phone, "phone-late");
  await shows(page.getByRole("article"), "Paid already.");

  await link(phone, "Next question").tap();
  await field(phone, "Amount").fill("20");
  await photograph(phone, "phone-form");
  await button(phone, "Approve").tap();
  await shows(phone.getByRole("article"), '"amount": 20');
  await link(phone, "Next question").tap();
  await button(phone, "It arrived").waitFor();
  await photograph(phone, "phone-doubt");
  await button(phone, "It arrived").tap();
  await shows(outcome, "You said that it arrived.");
  await phone.getByRole("link", { name: /^Draft run/ }).tap();
  await runIs(phone, "succeeded");
  expect(await overflow(phone)).toBe(0);
  await photograph(phone, "phone-run");
  await phone.goBack();
  await link(phone, "Inbox").tap();
  await phone.getByRole("heading", { name: "Nothing waits for a decision" }).waitFor();
  expect([outside.writes.length, outside.reads]).toEqual([2, []]);
  expect(errors).toEqual([expect.stringContaining("status of 409")]);
});
