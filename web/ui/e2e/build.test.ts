import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { at, parseJson } from "../src/json";
import * as hands from "./hands";
import { addNode, button, field, link, node, region, runIs, select, shows, type, wire } from "./hands";
import { photograph, test } from "./rig";

const lookUp = { text: "Let me look that up.", call: { name: "find_order", arguments: '{"number": "A-12"}' } };
const answer = { call: { name: "send_reply", arguments: '{"text": "It shipped on Monday."}' } };
const delivery = { path: "/tickets/7/replies", body: '{"text":"It shipped on Monday."}' };

test("a graph built from an empty canvas delivers once, from the browser and from curl", async ({
  page,
  tenon,
  outside,
}) => {
  const replies = `${outside.url}/tickets/{{ input.id }}/replies`;
  const dialog = page.getByRole("dialog");
  await hands.newGraph(page, "support");
  await photograph(page, "empty");

  await addNode(page, "Input", "ticket");
  await hands.typeJson(
    page,
    "Input fields",
    '{"type": "object", "properties": {"id": {"type": "integer"}, "question": {"type": "string"}}}',
  );

  await addNode(page, "Agent", "clerk");
  await button(page, "Add a connection").first().click();
  await type(field(dialog, "Name"), "local");
  await type(field(dialog, "Base URL"), `${outside.url}/v1`);
  await photograph(page, "connection");
  await button(dialog, "Save connection").click();
  const model = field(page, "Model").first();
  await expect.poll(() => model.inputValue()).toBe("local/");
  await type(model, "local/tiny");
  await type(field(page, "Prompt"), "{{ input.question }}");
  await hands.unfold(page, "More settings");
  expect(await field(page, "Most rewrites").getAttribute("placeholder")).toBe("3");
  await type(field(page, "Most rewrites"), "2");
  expect(await page.getByRole("radio", { name: "Auto" }).isChecked()).toBe(true);
  await page.getByRole("radio", { name: "On" }).click();

  await addNode(page, "HTTP", "find_order");
  await wire(page, "Offer find_order as a tool", "Tools of clerk");
  await type(field(page, "URL"), `${outside.url}/orders/{{ args.number }}`);
  await type(field(page, "Description"), "Finds an order.");
  await hands.typeJson(page, "Parameters", '{"type": "object", "properties": {"number": {"type": "string"}}}');

  await addNode(page, "HTTP", "send_reply");
  await wire(page, "Offer send_reply as a tool", "Tools of clerk");
  await field(page, "Method").selectOption("POST");
  await type(field(page, "URL"), replies);
  await type(field(page, "Body"), '{"text": "{{ args.text }}"}');
  await type(field(page, "Description"), "Sends the reply.");
  await hands.typeJson(page, "Parameters", '{"type": "object", "properties": {"text": {"type": "string"}}}');
  await field(page, "Terminal").check();
  await type(field(page, "Answer"), "{{ args.text }}");

  await addNode(page, "Webhook", "reply");
  await wire(page, "Out of ticket", "Into clerk");
  await wire(page, "Out of clerk", "Into reply");
  await type(field(page, "URL"), replies);
  await type(field(page, "Body"), '{"text": "{{ nodes.clerk.text }}"}');

  await hands.clickEmptyCanvas(page);
  await shows(region(page, "Who delivers"), "send_reply delivers; reply only if clerk answers in text");
  await shows(node(page, "find_order"), "read tool");
  await shows(node(page, "send_reply"), "terminal tool");
  expect(await hands.nodesOutOfView(page)).toEqual([]);
  await photograph(page, "built");
  await select(page, "clerk");
  await photograph(page, "agent-settings");

  let finishNarration = () => {};
  outside.turns.push({ ...lookUp, until: new Promise<void>((resolve) => (finishNarration = resolve)) }, answer);
  await hands.run(page, '{"id": 7, "question": "Where is order A-12?"}');
  await shows(node(page, "ticket"), "succeeded");
  await shows(node(page, "clerk"), "running");
  finishNarration();

  await shows(region(page, "send_reply needs your approval"), "It shipped on Monday.");
  await shows(node(page, "send_reply"), "waiting");
  expect(outside.reads).toEqual(["/orders/A-12"]);
  expect(outside.writes).toEqual([]);
  await button(page, "Approve").click();
  await runIs(page, "succeeded");
  await shows(node(page, "reply"), "superseded by send_reply");
  await shows(region(page, "Agents"), "terminal_tool");
  expect(outside.writes).toEqual([delivery]);

  const settings = at(await tenon.call("GET", "/graphs/support"), "document", "nodes", "clerk", "settings");
  expect(settings).toEqual({
    model: "local/tiny",
    prompt: "{{ input.question }}",
    max_retries: 2,
    discovery_first: true,
  });
  expect(outside.prompts[0]).toContain('"tool_search"');

  await button(page, "Publish").click();
  await button(dialog, "Publish").click();
  await shows(dialog, "Version 1 is published");
  const command = await field(dialog, "curl command").innerText();
  await photograph(page, "published");
  await page.keyboard.press("Escape");
  await page.goto("/keys");
  await button(page, "New key").click();
  await type(field(dialog, "Name"), "shop");
  await page.keyboard.press("Enter");
  const key = await field(dialog, "API key").innerText();
  await photograph(page, "key");
  await button(dialog, "Done").click();
  expect(await page.content()).not.toContain(key);

  outside.turns.push(lookUp, answer);
  const { stdout } = await promisify(execFile)("sh", ["-c", command], {
    env: { PATH: process.env.PATH, TENON_API_KEY: key },
  });
  expect(parseJson(stdout)).toMatchObject({ status: "waiting", version: 1 });

  await link(page, "Graphs").click();
  await link(page, "support").click();
  await link(page, "Runs").click();
  await shows(page.getByRole("list", { name: "Runs" }), "needs a decision");
  await photograph(page, "runs");
  await page.getByRole("link", { name: "Version 1 run" }).click();
  await button(page, "Approve").click();
  await runIs(page, "succeeded");
  await shows(node(page, "reply"), "superseded by send_reply");
  expect(outside.writes).toEqual([delivery, delivery]);
});
