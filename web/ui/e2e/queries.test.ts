import type { Page } from "playwright-core";
import { expect } from "vitest";
import { field } from "./hands";
import { admin, test } from "./rig";

/** Chooses in each select before the page has had a turn to draw, as a quick hand does on a busy machine. */
async function chooseAtOnce(page: Page, values: Record<string, string>) {
  const choices = await Promise.all(
    Object.entries(values).map(async ([label, value]) => ({ select: await field(page, label).elementHandle(), value })),
  );
  await page.evaluate(async (choices) => {
    for (const { select, value } of choices) {
      (select as HTMLSelectElement).value = value;
      select.dispatchEvent(new Event("change", { bubbles: true }));
      // Promises settle between two events. Nothing else need have run.
      for (let i = 0; i < 100; i++) await Promise.resolve();
    }
  }, choices);
}

test("a second choice keeps the first, whose page is still loading", async ({ page, tenon }) => {
  for (const description of ["One", "Two", "Three"]) {
    const nodes = { start: { type: "input" } };
    await tenon.call("PUT", "/graphs/shop", { version: 1, name: "shop", description, nodes });
    await tenon.call("POST", "/graphs/shop/publish", {});
  }
  for (const [path, choices, query] of [
    ["/runs", { Status: "failed", Time: "hour" }, { status: "failed", time: "hour" }],
    ["/audit", { Who: admin.email, What: "graph.published" }, { actor: admin.email, action: "graph.published" }],
    ["/graphs/shop/versions", { From: "1", To: "2" }, { from: "1", to: "2" }],
  ] as const) {
    await page.goto(path);
    await chooseAtOnce(page, choices);
    await page.waitForURL((url) => url.search !== "");
    expect.soft(Object.fromEntries(new URL(page.url()).searchParams)).toEqual(query);
  }
});
