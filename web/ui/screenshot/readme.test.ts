// Takes the README's pictures, from an example that is played on the real runtime. Run it with make screenshot.
import { fileURLToPath } from "node:url";
import { expect } from "vitest";
import { button, node, nodesOutOfView, region, runIs, shows } from "../e2e/hands";
import { test } from "../e2e/rig";

test("the README's screenshot", async ({ page }) => {
  await button(page.getByRole("article", { name: "repair-desk" }), "Play").click();
  await button(page, "Approve").click();
  await runIs(page, "succeeded");
  await shows(node(page, "send_answer"), "superseded by text_rider");
  await shows(region(page, "Effects"), "One delivery, not two");
  expect(await nodesOutOfView(page)).toEqual([]);
  await page.mouse.move(0, 0);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const path = fileURLToPath(new URL(`../../../docs/screenshot-${colorScheme}.png`, import.meta.url));
    await page.screenshot({ path, animations: "disabled" });
  }
});
