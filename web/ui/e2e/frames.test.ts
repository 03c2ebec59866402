import type { Page } from "playwright-core";
import { expect } from "vitest";
import { at, parseJson } from "../src/json";
import * as hands from "./hands";
import { addNode, boxOf, button, drag, field, link, node, region, runIs, select, shows, type, wire } from "./hands";
import { photograph, test } from "./rig";

async function holds(page: Page, frame: string, inner: string) {
  const [a, b] = [await boxOf(node(page, frame)), await boxOf(node(page, inner))];
  return a.x < b.x && a.y < b.y && b.x + b.width < a.x + a.width && b.y + b.height < a.y + a.height;
}

test("a for_each is built in its frame, and its run shows each item", async ({ page, tenon, outside }) => {
  await hands.newGraph(page, "orders");
  await addNode(page, "Input", "start");
  await addNode(page, "For each", "each");
  await wire(page, "Out of start", "Into each");
  await field(page, "Items").fill("{{ input.orders }}");
  await field(page, "Result").fill("{{ nodes.note }}");
  expect(await field(page, "Body").count()).toBe(0);
  await photograph(page, "frame-empty", true);

  await button(page, "Add node").click();
  await photograph(page, "palette", true);
  await page.keyboard.type("stat");
  await photograph(page, "palette-search");
  await page.keyboard.press("Enter");
  await hands.rename(page, "each/seen");
  await field(page, "Operation").selectOption("add_if_new");
  await field(page, "Key").fill("order/{{ item.id }}");
  await type(field(page, "Node id"), "start");
  await page.getByText("Another node is named start.").waitFor();
  await type(field(page, "Node id"), "seen");

  // From the palette into the frame, and then from the canvas.
  const frame = await boxOf(node(page, "each"));
  await button(page, "Add node").click();
  await drag(button(page, "HTTP"), { x: frame.x + frame.width - 30, y: frame.y + frame.height - 50 });
  await hands.rename(page, "each/fetch");
  await field(page, "URL").fill(`${outside.url}/orders/{{ item.id }}`);
  await hands.clickEmptyCanvas(page);
  await addNode(page, "Transform", "note");
  await field(page, "Value").fill("{{ item.id }} shipped on {{ nodes.fetch.body.shipped }}");
  await wire(page, "Out of fetch", "Into note");
  await shows(page.getByRole("alert"), "An edge cannot cross the border of the frame “each”.");
  await photograph(page, "frame-refusal");
  const fetch = await boxOf(node(page, "each/fetch"));
  await drag(node(page, "note").locator("header"), { x: fetch.x + fetch.width, y: fetch.y + 20 });
  await node(page, "each/note").waitFor();
  await button(page, "Fit View").click();
  await wire(page, "Out of seen", "Into fetch");
  await wire(page, "Out of fetch", "Into note");

  // A wired node neither enters a frame nor leaves it.
  const start = await boxOf(node(page, "start"));
  await drag(node(page, "start").locator("header"), await boxOf(node(page, "each/fetch")));
  await shows(page.getByRole("alert"), "The edge start → each would cross the border of the frame “each”.");
  expect(await boxOf(node(page, "start"))).toEqual(start);
  const note = await boxOf(node(page, "each/note"));
  await drag(node(page, "each/note").locator("header"), { x: note.x + note.width / 2, y: note.y + 200 });
  await expect.poll(() => holds(page, "each", "each/note")).toBe(true);

  await addNode(page, "Wait", "each/spare");
  await node(page, "each/spare").locator("header").click();
  await page.keyboard.press("Delete");
  await addNode(page, "Response", "done");
  await field(page, "Value").fill("{{ nodes.each }}");
  await wire(page, "Out of each", "Into done");
  await select(page, "each");
  await photograph(page, "frame-built", true);

  await hands.run(page, '{"orders": [{"id": 7}, {}, {"id": 9}]}');
  await runIs(page, "failed");
  await shows(node(page, "each"), "2 items finished · 1 failed");
  await shows(node(page, "each/note"), "2 succeeded");
  await node(page, "each/seen").locator("header").click();
  await shows(region(page, "Selected node"), "each[1]/seen");
  await photograph(page, "frame-run", true);
  await node(page, "each/note").locator("header").click();
  await button(page, "Next item").click();
  await shows(region(page, "Selected node"), "9 shipped on Monday");
  await shows(region(page, "Journal"), "each[0]/seen added the key “order/7” of this graph");

  const document = at(await tenon.call("GET", "/graphs/orders"), "document");
  expect(at(document, "nodes", "each", "settings", "body", "edges")).toEqual([
    { from: "seen", to: "fetch" },
    { from: "fetch", to: "note" },
  ]);
  expect(Object.keys(at(document, "layout", "nodes") ?? {}).toSorted()).toEqual([
    "done",
    "each",
    "each/fetch",
    "each/note",
    "each/seen",
    "start",
  ]);

  await link(page, "Memory").click();
  await shows(region(page, "State"), "order/7");
  await photograph(page, "memory-state", true);
  await button(page, "Delete the value of order/7").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect.poll(() => region(page, "State").getByRole("listitem").count()).toBe(1);
  await shows(region(page, "State"), "order/9");
});

test("frames nest, hold an agent's tools, let a node out, and keep their places", async ({ page, tenon }) => {
  const nodes = { outer: { type: "for_each" }, after: { type: "transform" } };
  await tenon.call("PUT", "/graphs/nest", { version: 1, name: "nest", nodes, edges: [{ from: "outer", to: "after" }] });
  await page.goto("/graphs/nest");
  await select(page, "outer");
  await shows(region(page, "Problems"), "its frame holds no nodes yet");
  await addNode(page, "Loop", "outer/again");
  await addNode(page, "Agent", "outer/again/helper");
  await addNode(page, "HTTP", "outer/again/look");
  await button(page, "Fit View").click();
  await wire(page, "Offer look as a tool", "Tools of helper");
  await shows(node(page, "outer/again/look"), "read tool");
  await select(page, "outer/again");
  await hands.rename(page, "outer/retry");
  expect([await holds(page, "outer", "outer/retry"), await holds(page, "outer/retry", "outer/retry/look")]).toEqual([
    true,
    true,
  ]);
  const [outer, after] = [await boxOf(node(page, "outer")), await boxOf(node(page, "after"))];
  expect(after.x).toBeGreaterThan(outer.x + outer.width);
  await photograph(page, "frames-nested", true);

  await hands.clickEdge(page, "Tool edge outer/retry/look → helper.tools");
  await page.keyboard.press("Delete");
  await drag(node(page, "outer/retry/look").locator("header"), { x: after.x + after.width / 2, y: after.y + 250 });
  await node(page, "look").waitFor();
  await hands.save(page);
  const places = () =>
    page
      .locator(".react-flow__node")
      .evaluateAll((all) => all.map(({ ariaLabel, style }) => `${ariaLabel} ${style.transform}`).sort());
  const before = await places();
  await page.reload();
  await expect.poll(places).toEqual(before);
});

const fields = [
  { name: "reply", label: "Reply to send", required: true, value: "{{ previous?.reply ?? 'Dear Ana,' }}" },
  { name: "account", type: "integer", value: "{{ input.account }}" },
  { name: "amount", type: "number", value: 12.5 },
  { name: "tone", options: ["warm", "formal"] },
  { name: "final", label: "This is the last draft", type: "boolean" },
];

const review = {
  version: 1,
  name: "review",
  nodes: {
    start: { type: "input" },
    drafts: {
      type: "loop",
      settings: {
        body: {
          nodes: {
            ask: { type: "approval", settings: { message: "Draft {{ index + 1 }}\n<b>Is it right?</b>", fields } },
          },
        },
        result: "{{ nodes.ask.fields }}",
        until: "result.final == true",
      },
    },
    pause: { type: "wait", settings: { for: "30d" } },
  },
  edges: [
    { from: "start", to: "drafts" },
    { from: "drafts", to: "pause" },
  ],
};

test("a form in a loop is rejected, then filled in, and the run goes on to wait for a time", async ({
  page,
  tenon,
}) => {
  await tenon.call("PUT", "/graphs/review", review);
  await page.goto("/graphs/review");
  await hands.run(page, '{"account": 9007199254740993}');
  await button(region(page, "drafts[0]/ask needs your approval"), "Reject…").click();
  await page.keyboard.type("Too curt");
  await page.keyboard.press("Enter");

  const form = region(page, "drafts[1]/ask needs your approval");
  await shows(form, "Draft 2\n<b>Is it right?</b>");
  await shows(node(page, "drafts"), "Turn 2");
  await shows(region(page, "Journal"), "Too curt");
  expect(await form.locator("label").allInnerTexts()).toEqual([
    "Reply to send",
    "Account",
    "Amount",
    "Tone",
    "This is the last draft",
  ]);
  expect(await field(form, "Account").inputValue()).toBe("9007199254740993");
  await field(form, "Reply to send").clear();
  await type(field(form, "Amount"), "12,5");
  await button(form, "Approve").click();
  await shows(form, "Fill this in.");
  await shows(form, "Give a number");
  await page.keyboard.type("Hello,\nit is paid.");
  await photograph(page, "approval-form", true);
  await field(form, "Amount").clear();
  await field(form, "Tone").selectOption("formal");
  await field(form, "This is the last draft").check();
  await button(form, "Approve").click();

  await shows(field(page, "Run"), "It waits until");
  await shows(node(page, "drafts"), "2 turns finished");
  await node(page, "drafts").locator("header").click();
  const result = await region(page, "Selected node").locator("pre").innerText();
  expect(parseJson(result)).toEqual({
    reply: "Hello,\nit is paid.",
    account: parseJson("9007199254740993"),
    amount: null,
    tone: "formal",
    final: true,
  });
  await photograph(page, "waiting-for-a-time", true);
  await link(page, "Runs").click();
  await shows(page.getByRole("list", { name: "Runs" }), "until");
  await photograph(page, "runs-waiting");
});
