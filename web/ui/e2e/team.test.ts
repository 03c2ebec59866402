import type { Browser, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { asText, at } from "../src/json";
import { button, field, link, node, region, shows, type } from "./hands";
import { accessible, admin, photograph, test } from "./rig";

const password = "a colleague's password";
const phone = { width: 390, height: 780 };

const refunds = {
  version: 1,
  name: "refunds",
  nodes: {
    start: { type: "input", settings: { webhook: {} } },
    ask: { type: "approval", settings: { message: "Refund order 7?" } },
  },
  edges: [{ from: "start", to: "ask" }],
};

async function inspect(page: Page, name: string) {
  await accessible(page);
  await photograph(page, `team-${name}`, true);
}

/** A colleague's browser, which notes each call that is refused or changes something. */
async function colleague(browser: Browser, address: string) {
  const context = await browser.newContext({
    baseURL: new URL(address).origin,
    viewport: { width: 1440, height: 900 },
  });
  context.setDefaultTimeout(20_000);
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const calls: string[] = [];
  page.on("response", (response) => {
    const [method, path] = [response.request().method(), new URL(response.url()).pathname];
    if (response.status() === 403 || ["PUT", "DELETE"].includes(method)) calls.push(`${method} ${path}`);
  });
  await page.goto(address);
  await type(field(page, "Password"), password);
  return { page, calls };
}

test("a team joins, each sees what their role may use, and the log tells of it", async ({ page, browser, tenon }) => {
  await tenon.call("PUT", "/graphs/refunds", refunds);
  await tenon.call("POST", "/graphs/refunds/publish");
  const run = asText(at(await tenon.call("POST", "/graphs/refunds/runs?wait=60s", {}), "id"));
  const dialog = page.getByRole("dialog");

  // The page's policy lets in the style sheet that an editor writes, and the rig fails on any that it refuses.
  await page.goto("/graphs/refunds");
  await node(page, "ask").click();
  await page.locator(".cm-editor").first().waitFor();

  await page.goto("/people");
  await button(page, "Invite").click();
  await type(field(dialog, "Email"), "colleague@example.com");
  await inspect(page, "invite");
  await page.keyboard.press("Enter");
  const invitation = await field(dialog, "Link").innerText();
  await photograph(page, "team-link");
  await button(dialog, "Done").click();
  await shows(region(page, "Open links"), "colleague@example.com");

  const guest = await colleague(browser, invitation);
  const theirs = guest.page;
  await inspect(theirs, "join");
  await theirs.keyboard.press("Enter");
  await link(theirs, "refunds").click();
  expect(theirs.url()).not.toContain("#");
  await node(theirs, "ask").click();
  await theirs.keyboard.press("Delete");
  await photograph(theirs, "team-viewer-editor");
  const writing =
    /^(New graph|Run|Publish.*|Approve|Reject.*|Delete.*|Cancel run|Play|New connection|Rotate.*|Listen.*)$/;
  for (const path of ["", "/runs", `/runs/${run}`, "/cases", "/evals", "/memory"]) {
    if (path) await theirs.goto(`/graphs/refunds${path}`);
    await theirs.waitForLoadState("networkidle");
    expect(await theirs.getByRole("button", { name: writing }).count(), path).toBe(0);
  }
  await theirs.goto("/graphs/refunds");
  await node(theirs, "start").click();
  await node(theirs, "ask").waitFor();
  await theirs.waitForLoadState("networkidle");
  await photograph(theirs, "team-viewer-input");
  expect(guest.calls).toEqual([]);

  await page.reload();
  await button(page, "Change the role of colleague@example.com").click();
  await dialog.getByRole("radio", { name: "Approver" }).check();
  await button(dialog, "Change role").click();
  await shows(region(page, "People"), "approver");
  await tenon.call("POST", "/invitations", { email: "builder@example.com", role: "builder" });
  await page.reload();
  await region(page, "Open links").waitFor();
  await inspect(page, "people");

  await theirs.setViewportSize(phone);
  await theirs.goto("/");
  await theirs.waitForURL(/\/inbox/);
  await button(theirs, "More").click();
  expect(await theirs.getByRole("navigation", { name: "Main" }).getByRole("link").count()).toBe(5);
  await accessible(theirs);
  await photograph(theirs, "team-phone-menu");
  await link(theirs, "colleague@example.com").click();
  await button(theirs, "Change password").click();
  await type(field(theirs, "Current password"), password);
  await type(field(theirs, "New password"), "another long password");
  await theirs.keyboard.press("Enter");
  await shows(theirs.getByRole("status"), "Your password is changed");
  expect(await theirs.evaluate("document.documentElement.scrollWidth")).toBe(phone.width);
  await photograph(theirs, "team-phone-account");
  await inspect(theirs, "account");

  await link(page, "API keys").click();
  await button(page, "New key").click();
  await type(field(dialog, "Name"), "shop");
  await field(dialog, "May decide approvals").check();
  await inspect(page, "new-key");
  await button(dialog, "Create key").click();
  const headers = { Authorization: `Bearer ${await field(dialog, "API key").innerText()}`, Connection: "close" };
  const statusOf = async (path: string) => (await fetch(`${tenon.origin}/api/v1${path}`, { headers })).status;
  await button(dialog, "Done").click();
  await shows(page.getByRole("main"), "Runs refunds, and decides their approvals");
  await inspect(page, "keys");
  expect([await statusOf(`/runs/${run}`), await statusOf("/graphs")]).toEqual([200, 403]);
  await button(page, "Revoke shop").click();
  await button(dialog, "Revoke").click();
  await page.getByText("No keys yet").waitFor();
  expect(await statusOf(`/runs/${run}`)).toBe(401);

  await link(page, "People").click();
  await button(page, "Remove colleague@example.com").click();
  await button(dialog, "Remove").click();
  await dialog.waitFor({ state: "hidden" });
  await theirs.reload();
  await button(theirs, "Sign in").waitFor();
  await theirs.goto(invitation);
  await theirs.getByRole("heading", { name: "This link does not work" }).waitFor();

  await link(page, "Audit log").click();
  const entries = page.getByRole("list", { name: "Entries" }).getByRole("listitem");
  await shows(entries.first(), `${admin.email} removed colleague@example.com`);
  await inspect(page, "audit");
  await field(page, "What").selectOption("Graph published");
  await shows(entries.first(), "key:TENON_ADMIN_KEY published refunds");
  expect(await entries.count()).toBe(1);
});
