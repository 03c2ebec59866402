import { expect } from "vitest";
import { at } from "../src/json";
import { button, field, group, link, node, region, run, runIs, select, shows, startRun, type } from "./hands";
import { accessible, photograph, test } from "./rig";

test("a failed run is diagnosed and retried, in every way", async ({ page, tenon, outside, expectedErrors }) => {
  expectedErrors.push(/status of 409/, /status of 429/, /status of 503/);
  const { url } = outside;
  await tenon.call("PUT", "/connections/local", { type: "openai_compatible", base_url: `${url}/v1` });
  await tenon.call("PUT", "/graphs/order", {
    version: 1,
    name: "order",
    nodes: {
      start: { type: "input" },
      book: { type: "http", settings: { method: "POST", url: `${url}/bookings` } },
      clerk: {
        type: "agent",
        settings: {
          model: "local/tiny",
          prompt: "Order {{ input.id }}",
          guards: [{ at: "after_model", pii: ["card"] }],
        },
      },
    },
    edges: [
      { from: "start", to: "book" },
      { from: "book", to: "clerk" },
    ],
  });
  await tenon.call("POST", "/graphs/order/publish");
  const dialog = page.getByRole("dialog");
  const [diagnosis, handoff] = [region(page, "Diagnosis"), region(page, "Handoff")];
  const runs = async () => at(await tenon.call("GET", "/runs?graph=order"), "runs") as unknown[];

  await page.goto("/graphs/order");
  await run(page, '{"id": 9007199254740993}');
  await runIs(page, "failed");
  const first = page.url();
  await shows(group(diagnosis, "Observed"), "The reply's status was 400.");
  await group(diagnosis, "Still open").getByRole("listitem").first().waitFor();
  await group(diagnosis, "Next check").waitFor();
  await photograph(page, "diagnosis", true);

  const plan = region(page, "What it would do");
  await button(page, "Retry…").click();
  await shows(group(plan, "Carried over"), "book");
  await shows(group(plan, "Runs anew"), "clerk");
  await shows(plan, "give new evidence");
  await button(dialog, "Retry").click();
  await shows(dialog.getByRole("alert"), "say under Evidence what you have learned");
  await photograph(page, "stale", true);
  await type(field(dialog, "Evidence"), "The server was restarted.");
  await button(dialog, "Retry").dblclick();
  await shows(handoff, "Resumed");
  await shows(handoff, "The server was restarted.");
  await runIs(page, "failed");
  expect(await runs()).toHaveLength(2);
  expect(outside.writes).toHaveLength(1);
  for (const marked of [node(page, "book"), region(page, "Effects"), region(page, "Journal")])
    await shows(marked, "carried");
  expect(await node(page, "clerk").innerText()).not.toContain("carried");
  await handoff.scrollIntoViewIfNeeded();
  await photograph(page, "carried", true);
  await handoff.getByRole("link").click();
  await shows(diagnosis, "It was retried as");
  await page.waitForURL(first);
  expect(await button(page, "Retry…").count()).toBe(0);
  await diagnosis.getByRole("link").click();
  await handoff.waitFor();

  // A draft that asks less, from the start.
  await link(page, "Editor").click();
  await select(page, "clerk");
  await button(page, "Remove Guards 1").click();
  await page.getByText("Saved", { exact: true }).waitFor();
  await page.goBack();
  await button(page, "Retry…").click();
  await field(dialog, "Version").selectOption("The draft as it is now");
  await field(dialog, "Start over").check();
  await shows(group(plan, "Carried over"), "Nothing.");
  await shows(group(plan, "What differs"), "clerk.guards");
  await shows(plan, "a guard at after_model was removed");
  await shows(group(plan, "Earlier writes"), "delivered");
  await accessible(page);
  await photograph(page, "retry-plan", true);
  await button(dialog, "Retry").click();
  await shows(handoff, "Started over");
  await shows(page.locator(".run-title"), "1 limitation");
  await shows(region(page, "Limitations"), "a guard at after_model was removed");
  await shows(group(region(page, "book needs your approval"), "Earlier writes"), "delivered");
  await photograph(page, "earlier", true);
  await button(page, "Cancel run").click();
  await shows(group(diagnosis, "Observed"), "The run was cancelled");

  // A published version, on another input.
  await button(page, "Retry…").click();
  await field(dialog, "Version").selectOption("Version 1");
  await type(field(dialog, "Input"), '{"id": 8}');
  await shows(group(plan, "What differs"), "input.id\n9007199254740993\n8");
  await dialog.getByText("Secrets for this run").click();
  await type(field(dialog, "Token for local"), "a-token-for-one-run");
  await button(dialog, "Retry").click();
  await shows(handoff, "New input");
  await shows(handoff, "the input is another");
  await shows(page.locator(".run-title"), "Version 1");
  expect(await region(page, "Limitations").count()).toBe(0);
  await button(page, "Approve").click();
  await button(page, "Retry…").click();
  expect(outside.prompts.at(-1)).toContain("Order 8");
  expect(outside.bearers.at(-1)).toBe("Bearer a-token-for-one-run");
  await shows(dialog, "which was erased when it ended");

  // Someone else retries it first.
  const id = page.url().split("/").at(-1) ?? "";
  await tenon.call("POST", `/runs/${id}/retry?wait=30s`, { evidence: ["Theirs."], secrets: { local: "their-token" } });
  await type(field(dialog, "Evidence"), "Mine.");
  await type(field(dialog, "Token for local"), "another-token");
  await button(dialog, "Retry").click();
  await shows(dialog, "A run has one retry");
  await button(dialog, "Close").click();

  await page.goto("about:blank");
  await tenon.stop();
  await tenon.startAgain({ flags: ["--max-running", "1", "--max-queued", "1"] });
  await page.goto("/graphs/order");
  outside.turns.push({ until: new Promise(() => {}) });
  await tenon.call("POST", "/graphs/order/runs", { input: { id: 1 } });
  await expect.poll(() => outside.turns).toEqual([]);
  await run(page, '{"id": 2}');
  await runIs(page, "queued");
  await startRun(page, '{"id": 3}');
  await shows(region(page, "Try").getByRole("alert"), "Tenon is too busy");
  await shows(region(page, "Try").getByRole("alert"), "no run was made. Try again in 5 s.");
  await photograph(page, "busy", true);
  // A proxy in front of Tenon answers so.
  await page.route("**/graphs/order/runs", (route) => route.fulfill({ status: 503, body: "<html>" }));
  await button(region(page, "Try"), "Start run").click();
  await shows(region(page, "Try").getByRole("alert"), "Tenon is unavailable for now");
});
