import { readFile } from "node:fs/promises";
import { expect } from "vitest";
import { openDesk } from "./desk";
import { button, checked, field, link, node, region, run, runIs, select, shows, type } from "./hands";
import { accessible, admin, photograph, test } from "./rig";

test("a run becomes a case, which stops a broken draft until a person overrides", async ({
  page,
  tenon,
  outside,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 422/);
  await openDesk(page, tenon, outside);
  await link(page, "Cases").click();
  await page.getByRole("heading", { name: "No cases yet" }).waitFor();
  await accessible(page);
  await photograph(page, "cases-empty");

  outside.turns.push({ text: "On its way." });
  await run(page, '{"id": 7}');
  await runIs(page, "succeeded");
  const download = page.waitForEvent("download");
  await button(page, "Download").click();
  expect(await readFile(await (await download).path(), "utf8")).toContain("On its way.");
  await button(page, "Save as a case").click();
  await page.getByText("Saved as").waitFor();
  await photograph(page, "cases-kept", true);
  await link(page, "Cases").click();
  await shows(field(page, "Results"), "1 passed");
  await shows(node(page, "look_up"), "No case runs it");
  await shows(region(page, "Coverage"), "4 of 6");

  await link(page, "Editor").click();
  await select(page, "reply");
  await type(field(page, "URL"), `${outside.url}/elsewhere`);
  await checked(page);
  await link(page, "Cases").click();
  await shows(node(page, "reply"), "A case fails");
  await accessible(page);
  await photograph(page, "cases-failing", true);

  await button(page, "Publish").click();
  const dialog = page.getByRole("dialog");
  await button(dialog, "Publish").click();
  await shows(dialog, "/elsewhere");
  await type(field(dialog, "Reason to publish anyway"), "The desk moved.");
  await photograph(page, "cases-stopped", true);
  await button(dialog, "Publish anyway").click();
  await shows(field(dialog, "Versions"), `${admin.email}: “The desk moved.”`);
  await photograph(page, "cases-overridden", true);
  expect(outside.writes).toHaveLength(1);

  await button(dialog, "Close").click();
  await page.setViewportSize({ width: 1024, height: 768 });
  const squeezed = await page
    .locator(".bar, .bar > *")
    .evaluateAll((parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).map((part) => part.outerHTML));
  expect(squeezed).toEqual([]);
  await link(page, "Graphs").click();
  await link(region(page, "Your graphs"), "desk").waitFor();
});

test("a fixture is edited as text, and a stale tab overwrites nothing", async ({ page, tenon, expectedErrors }) => {
  expectedErrors.push(/status of 412/);
  await page.goto("/graphs/support-triage/cases");
  await shows(field(page, "Results"), "passed");
  await photograph(page, "cases-example", true);
  await button(page, "Edit").click();
  await photograph(page, "cases-text");
  const fixture = (key: string) => `graph: g.yaml
cases:
  - name: nothing is refused
    ${key}: {error: {code: invalid_input}}
`;
  await field(page, "Fixture").fill(fixture("expct"));
  await page.keyboard.press("Escape");
  await link(page, "Graphs").click();
  await button(page.getByRole("dialog", { name: "Leave with an unsaved fixture?" }), "Cancel").click();
  await button(page, "Open it").click();
  await tenon.call("PUT", "/graphs/support-triage/fixture", { graph: "g.yaml", cases: [{ name: "theirs" }] });
  const dialog = page.getByRole("dialog");
  await button(dialog, "Save").click();
  await shows(dialog, '"theirs"');
  await button(dialog, "Save over it").click();
  await shows(dialog, "Line 4");
  await accessible(page);
  await photograph(page, "cases-problems", true);
  await field(page, "Fixture").fill(fixture("expect"));
  await button(dialog, "Save").click();
  await shows(field(page, "Results"), "1 passed");
  await button(page, "Delete nothing is refused").click();
  await button(dialog, "Delete").click();
  await page.getByRole("heading", { name: "No cases yet" }).waitFor();
  await link(page, "Evals").click();
  await page.waitForURL("**/evals");
  await photograph(page, "cases-evals", true);
});
