import type { Page } from "playwright-core";
import { button, field, region, runIs, shows, type } from "./hands";
import { photograph, test } from "./rig";

async function play(page: Page, name: string) {
  await page.goto("/");
  await page.getByRole("article", { name }).getByRole("button", { name: "Play" }).click();
}

test("the examples of tools, bodies and files play from the start page", async ({ page }) => {
  await photograph(page, "examples");
  await play(page, "support-triage");
  await button(page, "Approve").click();
  await runIs(page, "succeeded");
  await shows(region(page, "Effects"), "https://shop.example/orders/5120/refunds");
  await photograph(page, "support-triage");

  for (const [name, where, text] of [
    ["feed-digest", "Effects", "links[1]/link"],
    ["sql-analyst", "Output", "Porto, with €12,840.50."],
    ["research", "Output", "[energy-report]"],
  ] as const) {
    await play(page, name);
    await runIs(page, "succeeded");
    await shows(region(page, where), text);
    await photograph(page, name);
  }

  await play(page, "invoice-mail");
  await button(page, "Reject…").click();
  await type(field(page, "Reason"), "Be kinder.");
  await page.keyboard.press("Enter");
  await shows(page.getByRole("complementary", { name: "Run" }), "drafts[1]/review");
  await photograph(page, "invoice-mail");
  await button(page, "Approve").click();
  await runIs(page, "succeeded");
  await shows(region(page, "Effects"), "billing@rope.example");
});
