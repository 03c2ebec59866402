import { expect } from "vitest";
import { button, field, link, node, nodesOutOfView, region, runIs, shows, type } from "./hands";
import { admin, photograph, test } from "./rig";

test("the setup link, Play and one approval show an output superseded", async ({ page }) => {
  expect(new URL(page.url()).hash).toBe("");
  await photograph(page, "graphs");
  await button(page, "Play").first().click();
  await shows(page.getByRole("note"), "Scripted run");
  await runIs(page, "waiting");
  await shows(region(page, "text_rider needs your approval"), "POST https://sms.example/messages");
  await shows(region(page, "Journal"), "The card says Friday, not tomorrow.");
  await photograph(page, "waiting");

  await page.reload();
  await button(page, "Approve").click();
  await runIs(page, "succeeded");
  await shows(node(page, "send_answer"), "superseded by text_rider");
  await shows(region(page, "Effects"), "One delivery, not two");
  expect(await nodesOutOfView(page)).toEqual([]);
  await photograph(page, "superseded");
});

test("after a rejection, the paired output asks before it sends", async ({ page }) => {
  await button(page, "Play").first().click();
  await button(page, "Reject…").click();
  await type(field(page, "Reason"), "Too chatty.");
  await page.keyboard.press("Enter");
  const second = region(page, "send_answer needs your approval");
  await shows(second, "We are waiting for a new rear wheel");
  await shows(region(page, "Journal"), "Too chatty.");

  await button(second, "Reject…").click();
  await button(second, "Reject").click();
  await runIs(page, "failed");
  await shows(region(page, "Error"), "[rejected]");
  await shows(region(page, "Effects"), "Nothing was sent.");
  await photograph(page, "rejected");
});

test("a link followed while signed out opens after signing in", async ({ page, expectedErrors }) => {
  expectedErrors.push(/status of 401/);
  await button(page, "Sign out").click();
  await button(page, "Sign in").waitFor();
  await page.goto("/keys");
  await type(field(page, "Email"), admin.email);
  await type(field(page, "Password"), "not the password");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("alert"), "the email or the password is wrong");
  await type(field(page, "Password"), admin.password);
  await page.keyboard.press("Enter");
  await page.getByText("No keys yet").waitFor();
});

test("graphs and connections are made and deleted, and a taken name is refused", async ({
  page,
  tenon,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 412/);
  const dialog = page.getByRole("dialog");
  await button(page, "New graph").click();
  await type(field(dialog, "Name"), "repair-desk");
  await button(dialog, "Create").click();
  await shows(dialog.getByRole("alert"), "exists already");
  await type(field(dialog, "Name"), "주문");
  await button(dialog, "Create").click();
  await page.getByRole("heading", { name: "An empty canvas" }).waitFor();
  await link(page, "Graphs").click();
  await button(page, "Delete 주문").click();
  await button(dialog, "Delete").click();
  await page.getByText("No graphs of your own yet").waitFor();

  await link(page, "Connections").click();
  await button(page, "New connection").click();
  await type(field(dialog, "Name"), "local");
  await type(field(dialog, "Base URL"), "https://models.example/v1");
  await type(field(dialog, "API key"), "sk-secret");
  await button(dialog, "Save connection").click();
  await button(page, "Edit local").click();
  expect(await field(dialog, "API key").inputValue()).toBe("");
  await button(dialog, "Save connection").click();
  await dialog.waitFor({ state: "detached" });
  await photograph(page, "connections");
  expect(await tenon.call("GET", "/connections")).toMatchObject({
    connections: [{ name: "local", has_api_key: true }],
  });
  await button(page, "Delete local").click();
  await button(dialog, "Delete").click();
  await page.getByText("No connections yet").waitFor();
});

test("providers, presets and prices are set, and the environment's connection is only shown", async ({
  page,
  tenon,
}) => {
  await page.goto("about:blank");
  await tenon.stop();
  await tenon.startAgain({ env: { OPENAI_API_KEY: "never-sent" } });
  await page.goto("/connections");
  const dialog = page.getByRole("dialog");
  const row = (name: string) => page.getByRole("listitem").filter({ has: page.locator("b", { hasText: name }) });
  await shows(row("openai"), "from the environment");
  expect(await row("openai").getByRole("button").allInnerTexts()).toEqual(["Test"]);

  for (const [name, kind, typed] of [
    ["claude", "Anthropic", { "API key": "never-sent" }],
    ["work", "OpenAI", { "API key": "never-sent" }],
    ["local", "Ollama", { "Input price": "0", "Output price": "0.25", "Context tokens": "4096" }],
  ] as const) {
    await button(page, "New connection").click();
    await type(field(dialog, "Name"), name);
    await field(dialog, "Type").selectOption(kind);
    for (const [label, text] of Object.entries(typed)) await type(field(dialog, label), text);
    await button(dialog, "Save connection").click();
    await row(name).waitFor();
  }
  await button(page, "Edit local").click();
  await type(field(dialog, "API key"), "sk-secret");
  await photograph(page, "connection", true);
  await button(dialog, "Save connection").click();
  await shows(row("local"), "has a key");
  await shows(row("local"), "$0 in and $0.25 out for a million tokens · a context of 4,096 tokens");
  await photograph(page, "providers", true);
  expect(await tenon.call("GET", "/connections")).toMatchObject({
    connections: [
      { name: "claude", type: "anthropic" },
      { name: "local", preset: "ollama", price: { input: 0, output: 0.25 }, context_tokens: 4096 },
      { name: "openai", source: "environment" },
      { name: "work", type: "openai" },
    ],
  });
});
