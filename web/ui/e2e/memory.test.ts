import type { Locator } from "playwright-core";
import { expect } from "vitest";
import { button, field, link, region, run, runIs, shows, type } from "./hands";
import { accessible, photograph, test } from "./rig";

test("runs talk in a conversation, and what they leave is read and deleted", async ({ page, tenon, outside }) => {
  const price = { input: 2, output: 10 };
  await tenon.call("PUT", "/connections/local", { type: "openai_compatible", base_url: `${outside.url}/v1`, price });
  await tenon.call("PUT", "/graphs/chat", {
    version: 1,
    name: "chat",
    nodes: {
      start: { type: "input" },
      clerk: {
        type: "agent",
        settings: {
          model: "local/tiny",
          prompt: "{{ input.text }}",
          memory: { scope: "user", notes: true },
          judge: { criteria: [{ name: "short", description: "Keep it short.", rule: "len(candidate.text) < 30" }] },
        },
      },
      look_up: { type: "http", settings: { description: "Reads the order.", url: `${outside.url}/orders` } },
      refund: { type: "http", settings: { description: "Refunds.", method: "POST", url: `${outside.url}/refunds` } },
    },
    edges: [
      { from: "start", to: "clerk" },
      { from: "look_up", to: "clerk.tools" },
      { from: "refund", to: "clerk.tools" },
    ],
  });
  const call = (name: string, args = "{}") => ({ call: { name, arguments: args } });
  const say = (text: string, conversation: string, user?: string) =>
    tenon.call("POST", "/graphs/chat/runs?wait=30s", { input: { text }, draft: true, user, conversation });

  await page.goto("/graphs/chat");
  outside.turns.push(call("look_up"), call("remember", '{"text": "Prefers the morning."}'));
  outside.turns.push({ text: "It left our warehouse on Monday, as far as I know." }, { text: "It left on Monday." });
  await run(page, '{"text": "Where is it?"}', { User: "u1", Conversation: "order" });
  await runIs(page, "succeeded");
  await shows(page.getByRole("row", { name: "clerk" }), "usage unknown");
  await shows(page.getByRole("row", { name: "The run" }), "cost unknown");

  outside.turns.push({ text: "By Friday.", usage: { prompt_tokens: 1000, completion_tokens: 20 } });
  await run(page, '{"text": "When, then?"}');
  await shows(region(page, "Journal"), "recalled 1 earlier turn of the conversation");
  await shows(page.getByRole("row", { name: "The run" }), "$0.0022");
  outside.turns.push(call("refund"));
  await say("Refund it.", "order", "u1");
  await say("Hello?", "order", "u1");
  for (const [conversation, user] of [
    ["order"],
    ["order", "u2"],
    ["other", "u2"],
    ["order", "u3"],
    ["order", "u4"],
  ] as const) {
    outside.turns.push({ text: "Hello." });
    await say("Hi.", conversation, user);
  }

  await link(page, "What is remembered").click();
  const first = field(page, "conversation order of u1");
  const turn = (n: number) => first.getByRole("listitem").nth(n - 1);
  const conversations = page.getByRole("article");
  await shows(turn(1), "It left on Monday.");
  expect(await conversations.count()).toBe(1);
  await turn(1).getByText("look_up").click();
  await shows(turn(1), "9007199254740995");
  await shows(turn(3).locator("header"), "pending");
  await shows(turn(4).locator("header"), "interrupted");
  expect(await turn(2).locator(".badge").count()).toBe(0);
  await shows(region(page, "Lessons"), "Keep it short.");
  await shows(region(page, "Notes"), "Prefers the morning.");
  await accessible(page);
  await photograph(page, "memory", true);
  await region(page, "Notes").scrollIntoViewIfNeeded();
  await photograph(page, "lessons");

  async function remove(trash: Locator) {
    await trash.click();
    await button(page.getByRole("dialog"), "Delete").click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
  }
  const titles = () => conversations.evaluateAll((cards) => cards.map((card) => card.ariaLabel));
  await remove(button(page, "Delete this note"));
  await region(page, "Notes").waitFor({ state: "detached" });
  await remove(button(first, "Delete turn 2"));
  await shows(first, "3 turns");
  expect(await first.innerText()).not.toContain("By Friday.");
  await remove(button(page, "Delete all of u1"));
  await page.getByText("Nothing is remembered of u1").waitFor();

  await link(page, "Show everyone").click();
  await remove(button(page, "Delete conversation order"));
  await remove(button(page, "Delete conversation order of u2"));
  await expect
    .poll(titles)
    .toEqual(["conversation order of u4", "conversation order of u3", "conversation other of u2"]);
  await type(field(page, "User"), "u3");
  await button(page, "Filter").click();
  await expect.poll(titles).toEqual(["conversation order of u3"]);

  const dialog = page.getByRole("dialog");
  const runsOf = (user: string) => tenon.call("GET", `/runs?user=${user}`);
  await button(page, "Erase from every graph").click();
  await type(field(dialog, "Type their id to confirm"), "u4");
  await button(dialog, "Erase").click();
  await shows(dialog, "nothing was erased");
  await accessible(page);
  await photograph(page, "erase", true);
  await type(field(dialog, "Type their id to confirm"), "u3");
  await page.keyboard.press("Enter");
  await shows(dialog, "Deleted 1 run, 2 pieces of memory and 0 files.");
  await photograph(page, "erased");
  await button(dialog, "Done").click();
  await page.getByText("Nothing is remembered of u3").waitFor();
  expect(await runsOf("u3")).toEqual({ runs: [] });
  expect(await runsOf("u4")).not.toEqual({ runs: [] });

  await link(page, "Memory").click();
  await remove(button(page, "Delete all memory"));
  await page.getByText("Nothing is remembered", { exact: true }).waitFor();
  await photograph(page, "memory-empty");
  expect(await tenon.call("GET", "/graphs/chat/memory")).toEqual({ memories: [] });
});
