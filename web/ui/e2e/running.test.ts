import { expect } from "vitest";
import { at } from "../src/json";
import { openDesk } from "./desk";
import { button, field, node, region, run, runIs, shows, startRun } from "./hands";
import { photograph, test } from "./rig";

const send = { call: { name: "send", arguments: '{"text": "On its way."}' } };

test("text shows as it streams, and a run can be cancelled", async ({ page, tenon, outside }) => {
  await openDesk(page, tenon, outside);
  // The first response is held until the viewer is there, so that it is seen to stream.
  let viewerArrived = () => {};
  outside.turns.push(
    { until: new Promise<void>((resolve) => (viewerArrived = resolve)), call: { name: "look_up", arguments: "{}" } },
    { text: "Thinking it over", until: new Promise(() => {}) },
  );
  await run(page, '{"id": 7}');
  await shows(region(page, "Journal"), "started");
  viewerArrived();
  await shows(node(page, "clerk"), "Thinking it over");
  await shows(region(page, "Journal"), "Thinking it over");
  await photograph(page, "streaming");
  await button(page, "Cancel run").click();
  await runIs(page, "cancelled");
  expect(await node(page, "clerk").innerText()).not.toContain("Thinking");
  expect(outside.writes).toEqual([]);
});

test("a write in doubt waits for a person, and is not sent again", async ({ page, tenon, outside }) => {
  await openDesk(page, tenon, outside);
  outside.turns.push(send);
  outside.statuses.push(500);
  await run(page, '{"id": 7}');
  await button(page, "Approve").click();
  await shows(region(page, "Effects"), "in doubt");
  await runIs(page, "waiting");
  await photograph(page, "doubt");
  await button(page, "It arrived").click();
  await runIs(page, "succeeded");
  await shows(node(page, "reply"), "superseded by send");
  expect(outside.writes).toHaveLength(1);
});

test("a viewer resumes after a restart, with no gap and nothing twice", async ({
  page,
  tenon,
  outside,
  expectedErrors,
}) => {
  expectedErrors.push(/WebSocket connection to .* failed|net::ERR_/);
  await openDesk(page, tenon, outside);
  outside.turns.push(send);
  await run(page, '{"id": 7}');
  await field(page, "Show every event").check();
  await runIs(page, "waiting");
  const lines = region(page, "Journal").getByRole("listitem");
  const journal = async () =>
    at(await tenon.call("GET", `/runs/${page.url().split("/").at(-1) ?? ""}/events`), "events") as unknown[];
  const { length: before } = await journal();
  await expect.poll(() => lines.count()).toBe(before);

  const refused = page.waitForEvent("console", (message) => message.text().includes("WebSocket"));
  await tenon.stop();
  await page.getByText("Reconnecting").waitFor();
  expect((await refused).text()).toContain(`watch?after=${before}'`);
  await tenon.startAgain();
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  await button(page, "Approve").click();
  await runIs(page, "succeeded");
  const { length: after } = await journal();
  await expect.poll(() => lines.count()).toBe(after);
});

test("a run that cannot start, or that fails, names the cause", async ({ page, tenon, outside, expectedErrors }) => {
  expectedErrors.push(/status of 422/);
  await openDesk(page, tenon, outside);
  await startRun(page, '{"id": ');
  await shows(region(page, "Try"), "This is not JSON");
  await startRun(page, '{"id": "seven"}');
  await shows(region(page, "Try").getByRole("alert"), "integer");
  await run(page, '{"id": 7}');
  await runIs(page, "failed");
  await shows(region(page, "Error"), "the script has ended");
  await shows(node(page, "clerk"), "provider_error");
  await photograph(page, "failed");
});
