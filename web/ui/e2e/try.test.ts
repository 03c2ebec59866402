import type { Page } from "playwright-core";
import { expect } from "vitest";
import { at, toJson } from "../src/json";
import { openDesk } from "./desk";
import {
  button,
  checked,
  field,
  group,
  hold,
  link,
  node,
  nodesOutOfView,
  region,
  save,
  select,
  shows,
  type,
} from "./hands";
import { accessible, photograph, test } from "./rig";

const testIs = (page: Page, status: string) => shows(field(page, "Test status"), status);

test("a draft is previewed, pinned, run one node at a time, and then run for real", async ({
  page,
  tenon,
  outside,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 422/);
  await openDesk(page, tenon, outside);
  const [pane, outcome] = [region(page, "Try"), region(page, "Outcome")];

  await select(page, "result");
  await button(page, "Run this node").click();
  await shows(outcome, "there is no result yet of clerk, which result reads");

  await type(field(pane, "id"), "seven");
  await page.keyboard.press("Control+Enter");
  expect(await field(pane, "id").evaluate((input: HTMLInputElement) => input.validationMessage)).toContain(
    "not a number",
  );
  await type(field(pane, "id"), "9007199254740993");
  await shows(field(pane, "What is real"), "The next run sends no writes");
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  outside.turns.push({
    text: "Let me reply.",
    until: held,
    call: { name: "send", arguments: '{"text":"It shipped.","parcel":5}' },
  });
  await page.keyboard.press("Control+Enter");
  await shows(node(page, "clerk"), "Let me reply.");
  release();
  await shows(region(page, "send needs your approval"), "nothing is sent either way");
  await expect.poll(() => nodesOutOfView(page)).toEqual([]);
  await photograph(page, "try-question", true);
  await accessible(page);
  await button(outcome, "Approve").click();
  await testIs(page, "succeeded");
  await shows(region(page, "Output"), "9007199254740993");
  await shows(region(page, "Effects"), "previewed");
  await shows(node(page, "reply"), "superseded by send");
  expect(outside.writes).toEqual([]);
  expect(new URL(page.url()).pathname).toBe("/graphs/desk");

  await button(page, "Run this node").click();
  await shows(region(page, "Result of result"), "It shipped.");

  await select(page, "clerk");
  await button(page, "Pin this result").click();
  await button(page, "Edit the pin").click();
  await type(field(page.getByRole("dialog"), "Result"), '{"text": "From the pin."}');
  await button(page.getByRole("dialog"), "Pin").click();
  // The pin follows a rename that a click on another node ends.
  await type(field(page, "Node id"), "agent");
  const renaming = await hold(page, "**/rename");
  await select(page, "reply");
  await (await renaming()).continue();
  await shows(pane, "Pinned: agent");

  // A run that was asked for as a preview stays one, though the choice changes before it starts.
  await save(page);
  const catchingUp = await hold(page, "**/api/v1/graphs/desk");
  await button(pane, "Start run").click();
  await field(pane, "Send for real").check();
  await (await catchingUp()).continue();
  await shows(node(page, "reply"), "previewed");
  await testIs(page, "succeeded");
  expect(outside.writes).toEqual([]);
  await shows(field(pane, "What is real"), "The next run is real");
  await button(pane, "Start run").click();
  await shows(region(page, "Effects"), "delivered");
  expect(outside.writes).toEqual([{ path: "/tickets/9007199254740993/replies", body: '{"text":"From the pin."}' }]);
  expect(outside.prompts).toHaveLength(1);
  await photograph(page, "try-pinned", true);

  // The pin outlasts a reload, the choice to send does not, and a published version has neither.
  await page.reload();
  await field(node(page, "agent"), "Pinned").waitFor();
  await button(page, "Run").click();
  await shows(field(pane, "What is real"), "The next run sends no writes");
  await button(page, "Publish").click();
  await button(page.getByRole("dialog"), "Publish").click();
  await shows(page.getByRole("dialog"), "Version 1 is published");
  await page.keyboard.press("Escape");
  expect(toJson(await tenon.call("GET", "/graphs/desk"))).not.toContain("From the pin");
  outside.turns.push({ text: "From the model." });
  const called = await tenon.call("POST", "/graphs/desk/runs?wait=30s", { input: { id: 12 } });
  expect(at(called, "output", "said")).toBe("From the model.");

  await button(pane, "Unpin all").click();
  await page.goto(`/graphs/desk/runs/${String(at(called, "id"))}`);
  await button(page, "Load into draft").click();
  await expect.poll(() => field(pane, "id").inputValue()).toBe("12");
  await photograph(page, "try-loaded");
  await button(outcome, "Pin the results of agent").click();
  await page.keyboard.press("Control+Enter");
  await shows(outcome, "Writes previewed");
  await shows(region(page, "Output"), "From the model.");
  await link(outcome, "Open its page").click();
  await field(page, "Run status").waitFor();
  await field(node(page, "agent"), "Pinned").waitFor();
  expect(outside.writes).toHaveLength(2);
});

test("a form follows its schema, a missing connection is added in place, and a chat streams", async ({
  page,
  tenon,
  outside,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 422/);
  const properties = {
    message: { type: "string", description: "What the person wrote." },
    tone: { enum: ["warm", "brief"] },
    urgent: { type: "boolean" },
    place: { type: "object", required: ["city"], properties: { city: { type: "string" } } },
    tags: { type: "array" },
  };
  await tenon.call("PUT", "/graphs/talk", {
    version: 1,
    name: "talk",
    nodes: {
      start: { type: "input", settings: { schema: { type: "object", required: ["message"], properties } } },
      bot: { type: "agent", settings: { model: "home/tiny", prompt: "{{ input }}" } },
      answer: { type: "output.response", settings: { value: "{{ nodes.bot.text }}" } },
    },
    edges: [
      { from: "start", to: "bot" },
      { from: "bot", to: "answer" },
    ],
  });
  await page.goto("/graphs/talk");
  await checked(page);
  const [pane, dialog] = [region(page, "Try"), page.getByRole("dialog")];

  // A required field is empty, so the keys only lead there.
  await page.keyboard.press("Control+Enter");
  await shows(pane, "Nothing has been tried yet");
  await page.keyboard.type("Hello");
  await field(pane, "tone").selectOption("brief");
  await field(pane, "urgent").check();
  await type(field(pane, "tags"), '["a"]');
  await photograph(page, "try-form", true);
  await page.keyboard.press("Control+Enter");
  await shows(pane.getByRole("alert"), "needs a model connection named home");
  await photograph(page, "try-missing");
  await button(pane, "Add the connection home").click();
  await type(field(dialog, "Base URL"), `${outside.url}/v1`);
  await field(dialog, "Each run brings its own").check();
  await button(dialog, "Save connection").click();
  await button(pane, "Start run").click();
  await shows(region(page, "Outcome"), "home has no credential of its own");
  await type(field(pane, "Secret for home"), "a-token-of-this-run");
  outside.turns.push({ text: "Hi." });
  await page.keyboard.press("Control+Enter");
  await testIs(page, "succeeded");
  expect(outside.bearers).toEqual(["Bearer a-token-of-this-run"]);
  await button(pane, "Edit as JSON").click();
  expect(JSON.parse(await field(pane, "Input").inputValue())).toEqual({
    message: "Hello",
    tone: "brief",
    urgent: true,
    tags: ["a"],
  });

  await button(group(pane, "How to try"), "Chat").click();
  await shows(pane, "Talk to the draft");
  const [message, answers] = [field(pane, "Message"), pane.getByRole("article")];
  await message.fill("Not sent yet");
  for (const tab of ["Test run", "Chat"]) await button(group(pane, "How to try"), tab).click();
  expect(await message.inputValue()).toBe("Not sent yet");
  await message.clear();
  const ime = await page.context().newCDPSession(page);
  await message.click();
  await ime.send("Input.imeSetComposition", { text: "안녕", selectionStart: 2, selectionEnd: 2 });
  await ime.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    code: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await ime.send("Input.insertText", { text: "안녕" });
  expect(await message.inputValue()).toBe("안녕");

  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  const hostile = `**Hello** there. ![x](${outside.url}/pixel) <img src="${outside.url}/pixel">`;
  outside.turns.push({ text: hostile, until: held }, { text: "Second answer." }, { text: "A fresh start." });
  await page.keyboard.press("Enter");
  await shows(answers.locator("strong"), "Hello");
  await shows(answers, "Answering");
  release();
  await expect.poll(() => answers.innerText()).not.toContain("Answering");
  await page.keyboard.type("And then?");
  await page.keyboard.press("Enter");
  await shows(answers.last(), "Second answer.");
  expect(outside.prompts[2]).toContain("안녕");
  expect([await pane.locator("img").count(), outside.reads]).toEqual([0, []]);
  await photograph(page, "try-chat", true);
  await accessible(page);

  await button(pane, "New conversation").click();
  await page.keyboard.type("Who am I?");
  await page.keyboard.press("Enter");
  await shows(answers, "A fresh start.");
  expect(outside.prompts[3]).not.toContain("안녕");
  expect(at(await tenon.call("GET", "/graphs/talk/memory"), "memories")).toEqual([]);
});
