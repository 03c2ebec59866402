import type { Page } from "playwright-core";
import { expect } from "vitest";
import { at } from "../src/json";
import * as hands from "./hands";
import { button, checked, field, group, node, region, runIs, select, shows, type, wire } from "./hands";
import { photograph, test } from "./rig";

async function top(page: Page, id: string): Promise<number> {
  return (await hands.boxOf(node(page, id))).y;
}

test("a run shows each agent's stages, its time, its cost and its events in words", async ({ page }) => {
  await page.goto("/graphs/ferry-office");
  await button(page, "Play").click();
  await page.getByRole("button", { name: /the clerk falls back/ }).click();
  await runIs(page, "succeeded");

  const clerk = field(page, "Stages of clerk");
  expect(await clerk.locator("b").allInnerTexts()).toEqual(["Memory", "State", "ToolSearch", "Judge", "Loop"]);
  expect(await clerk.locator(".unused b").allInnerTexts()).toEqual(["ToolSearch"]);
  await shows(clerk, "1 rewrite, 1 provider retry, fell back to local/gemma3; answered");
  await shows(region(page, "Agents"), "planner called by clerk");
  await shows(field(page, "Stages of planner"), "not judged");
  await shows(field(page, "Time"), "Retry wait");
  await shows(page.getByRole("row", { name: "planner" }), "258 in, 37 out");
  await shows(page.getByRole("row", { name: "The run" }), "1,728 in, 155 out");

  const trace = region(page, "Journal");
  for (const words of [
    "had text redacted by a guard before the model",
    "recalled 1 lesson and 0 notes of this user",
    "falls back from local/qwen3 to local/gemma3",
    "kept a lesson for this user",
    "240 in, 24 out · cost unknown",
  ])
    await shows(trace, words);
  expect(await trace.innerText()).not.toContain("made its prompt");
  expect(await top(page, "planner")).toBeGreaterThan(await top(page, "clerk"));
  expect(await top(page, "timetable")).toBeGreaterThan(await top(page, "planner"));
  expect(await hands.nodesOutOfView(page)).toEqual([]);
  await photograph(page, "summary", true);
  await trace.getByText("kept a lesson").scrollIntoViewIfNeeded();
  await photograph(page, "trace", true);
});

test("guards, a budget, memory, classes and an agent as a tool are set on the canvas", async ({ page, tenon }) => {
  const agent = { model: "local/tiny", prompt: "Help." };
  await tenon.call("PUT", "/graphs/office", {
    version: 1,
    name: "office",
    nodes: {
      start: { type: "input" },
      sort: { type: "classify", settings: { model: "local/tiny", text: "x", classes: ["travel", "bills", "other"] } },
      clerk: {
        type: "agent",
        settings: {
          ...agent,
          guards: [
            { at: "before_model", pii: "card" },
            { at: "round_end", pii: "ssn" },
          ],
        },
      },
      planner: { type: "agent", settings: agent },
      timetable: { type: "http", settings: { description: "Lists sailings.", url: "https://ferry.example" } },
    },
    edges: [
      { from: "start", to: "sort" },
      { from: "timetable", to: "planner.tools" },
    ],
    layout: {
      nodes: { start: { x: 0, y: 0 }, sort: { x: 260, y: 0 }, clerk: { x: 540, y: 0 }, planner: { x: 820, y: 0 } },
    },
  });
  await page.goto("/graphs/office");
  await checked(page);

  await select(page, "sort");
  expect(await field(group(page, "Classes 1"), "Name").inputValue()).toBe("travel");
  await type(field(group(page, "Classes 1"), "Description"), "Sailings.");
  await type(field(group(page, "Classes 2"), "Name"), "fares");
  await button(page, "Add to Classes").click();
  await type(field(group(page, "Classes 4"), "Name"), "lost");
  await page.getByTitle("Port lost of sort").waitFor();
  await photograph(page, "classes", true);
  await wire(page, "Port fares of sort", "Into clerk");

  await select(page, "clerk");
  await page.getByText("More settings").click();
  await type(field(page, "Fallback model"), "local/spare");
  expect(await field(group(page, "Guards 1"), "Card").isChecked()).toBe(true);
  await field(group(page, "Guards 1"), "Email").check();
  await photograph(page, "guards", true);
  await button(page, "Add to Guards").click();
  const added = group(page, "Guards 3");
  await field(added, "Checks").selectOption("after_model");
  await field(added, "Looks for").selectOption("Pattern");
  await type(field(added, "Pattern"), "sk-(");
  await shows(added, "missing closing");
  await type(field(added, "Pattern"), "sk-\\w+");
  await field(added, "Action").selectOption("redact");
  await group(page, "Budget").locator("summary").click();
  await type(field(page, "Tokens"), "4000");
  await type(field(page, "US dollars"), "0.05");
  await group(page, "Memory").locator("summary").click();
  await field(page, "Scope").selectOption("user");
  await field(page, "Notes").check();
  await photograph(page, "budget", true);

  await wire(page, "Offer planner as a tool", "Tools of clerk");
  await expect.poll(() => hands.nodesOutOfView(page)).toEqual([]);
  expect(await top(page, "planner")).toBeGreaterThan((await top(page, "clerk")) + 100);
  expect(await top(page, "timetable")).toBeGreaterThan((await top(page, "planner")) + 100);
  await select(page, "planner");
  await type(field(region(page, "As a tool"), "Description"), "Plans a trip.");
  await hands.save(page);
  await photograph(page, "nested", true);

  const draft = await tenon.call("GET", "/graphs/office");
  const settings = (id: string) => at(draft, "document", "nodes", id, "settings");
  expect(at(settings("sort"), "classes")).toEqual([
    { name: "travel", description: "Sailings." },
    "fares",
    "other",
    { name: "lost" },
  ]);
  expect(settings("clerk")).toEqual({
    ...agent,
    fallback: "local/spare",
    guards: [
      { at: "before_model", pii: ["card", "email"] },
      { at: "round_end", pii: "ssn" },
      { at: "after_model", pattern: "sk-\\w+", action: "redact" },
    ],
    budget: { tokens: 4000, usd: 0.05 },
    memory: { scope: "user", notes: true },
  });
  expect(at(draft, "report", "nodes", "planner", "is_tool")).toBe(true);
  expect((at(draft, "report", "problems") as unknown[]).filter((problem) => !at(problem, "warning"))).toEqual([]);
});
