import { expect } from "vitest";
import { at } from "../src/json";
import { openDesk } from "./desk";
import { button, field, hold, link, node, save, select, shows, startRun, textOf, type } from "./hands";
import { photograph, test } from "./rig";

const outcomes = [
  { choice: "The saved one. Mine becomes a copy.", desk: "From the new tab", copy: "From the old tab" },
  { choice: "Mine. The saved one becomes a copy.", desk: "From the old tab", copy: "From the new tab" },
];

for (const { choice, desk, copy } of outcomes) {
  test(`an old tab's save is a conflict that loses neither version: ${choice}`, async ({
    page,
    tenon,
    outside,
    expectedErrors,
  }) => {
    expectedErrors.push(/status of 412/);
    const prompt = async (graph: string) =>
      at(await tenon.call("GET", `/graphs/${graph}`), "document", "nodes", "clerk", "settings", "prompt");
    await openDesk(page, tenon, outside);
    const newer = await page.context().newPage();
    await newer.goto("/graphs/desk");
    await select(newer, "clerk");
    await type(field(newer, "Prompt"), "From the new tab");
    await save(newer);

    await select(page, "clerk");
    await type(field(page, "Prompt"), "From the old tab");
    await shows(page.locator(".save-state"), "Not saved");
    await photograph(page, "conflict-notice");
    await button(page, "Resolve…").click();
    await shows(page.getByRole("dialog"), "clerk has other settings");
    expect(await prompt("desk")).toBe("From the new tab");
    await photograph(page, "conflict");

    await field(page, choice).check();
    await button(page, "Keep both").click();
    await page.getByText("Saved", { exact: true }).waitFor();
    expect([await prompt("desk"), await prompt("desk-copy")]).toEqual([desk, copy]);
    await select(page, "clerk");
    expect(await textOf(field(page, "Prompt"))).toBe(desk);
  });
}

test("a graph that was deleted elsewhere can be saved again", async ({ page, tenon, outside, expectedErrors }) => {
  expectedErrors.push(/status of 412/, /status of 404/);
  await openDesk(page, tenon, outside);
  await tenon.call("DELETE", "/graphs/desk");
  await type(field(page, "Description"), "Still wanted");
  await page.keyboard.press("ControlOrMeta+s");
  await button(page, "Save it again").click();
  await page.getByText("Saved", { exact: true }).waitFor();
  expect(at(await tenon.call("GET", "/graphs/desk"), "document", "description")).toBe("Still wanted");
});

test("a conflict is settled only after a save that is under way", async ({ page, tenon, outside, expectedErrors }) => {
  expectedErrors.push(/status of 412/, /status of 404/);
  await openDesk(page, tenon, outside);
  await tenon.call("DELETE", "/graphs/desk");
  await field(page, "Description").fill("Still wanted");
  await button(page, "Resolve…").waitFor();
  const saving = await hold(page, "**/graphs/desk?*");
  await page.keyboard.press("ControlOrMeta+s");
  const held = await saving();
  await button(page, "Resolve…").click();
  await button(page, "Save it again").click();
  await expect(tenon.call("GET", "/graphs/desk")).rejects.toThrow("there is no graph");
  await held.continue();
  await save(page);
  expect(at(await tenon.call("GET", "/graphs/desk"), "document", "description")).toBe("Still wanted");
});

test("what is typed while a conflict is being settled is kept", async ({ page, tenon, outside, expectedErrors }) => {
  expectedErrors.push(/status of 412/, /status of 404/);
  await openDesk(page, tenon, outside);
  await tenon.call("DELETE", "/graphs/desk");
  await field(page, "Description").fill("First");
  await button(page, "Resolve…").click();
  const restoring = await hold(page, "**/api/v1/graphs/desk");
  await button(page, "Save it again").click();
  const held = await restoring();
  await page.keyboard.press("Escape");
  await field(page, "Description").fill("Second");
  await held.continue();
  await page.getByText("This graph was deleted elsewhere, so").waitFor({ state: "detached" });
  expect(await field(page, "Description").inputValue()).toBe("Second");
  await button(page, "Resolve…").click();
  await field(page, "Mine. The saved one becomes a copy.").check();
  await button(page, "Keep both").click();
  await save(page);
  expect(at(await tenon.call("GET", "/graphs/desk"), "document", "description")).toBe("Second");
});

test("an old tab does not run a draft that it has not shown", async ({ page, tenon, outside }) => {
  await openDesk(page, tenon, outside);
  await tenon.call("PUT", "/graphs/desk", { version: 1, name: "desk", nodes: { newer: { type: "input" } } });
  await startRun(page, "{}");
  await shows(page.getByRole("alert"), "changed elsewhere");
  await node(page, "newer").waitFor();
  expect(await tenon.call("GET", "/runs")).toEqual({ runs: [] });
});

test("an edit that is undone while it is being saved is not kept", async ({ page, tenon, outside }) => {
  await openDesk(page, tenon, outside);
  const before = at(await tenon.call("GET", "/graphs/desk"), "document", "description");
  const saving = await hold(page, "**/graphs/desk?*");
  await field(page, "Description").fill("A slip");
  const held = await saving();
  await button(page, "Undo").click();
  await link(page, "Graphs").click();
  await held.continue();
  await page.getByRole("heading", { name: "Your graphs" }).waitFor();
  const stored = await tenon.call("GET", "/graphs/desk");
  expect([at(stored, "document", "description"), at(stored, "revision")]).toEqual([before, 3]);
});
