// What each browser test is given: a fresh server, a fresh browser profile, and the outside.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { chromium, type Browser, type Page } from "playwright-core";
import { test as base, expect } from "vitest";
import { startOutside, type Outside } from "./outside";
import { startTenon, type Tenon } from "./tenon";

export const admin = { email: "admin@example.com", password: "correct horse battery" };

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path));
}

const binary = process.env.TENON_BIN ?? "";
const executablePath = process.env.TENON_CHROMIUM ?? onPath("chromium", "chromium-browser", "google-chrome");
const missing = [
  !binary && "set TENON_BIN to the path of a built tenon",
  !executablePath && "install chromium, or set TENON_CHROMIUM to its path",
  !onPath("curl") && "install curl",
].filter(Boolean);
if (missing.length > 0) {
  const message = `The browser tests cannot run: ${missing.join("; ")}.`;
  if (process.env.CI === "true") throw new Error(message);
  process.stderr.write(`${message}\n`);
}

/** Runs in the page, and holds each request and each answer back by a random time of up to `ms`. */
function lag(ms: number) {
  const send = fetch.bind(window);
  const pause = () => new Promise((resolve) => setTimeout(resolve, Math.random() ** 2 * ms));
  window.fetch = async (...request) => {
    await pause();
    const response = await send(...request);
    await pause();
    return response;
  };
}

interface Rig {
  browser: Browser;
  tenon: Tenon;
  outside: Outside;
  /** Any console error fails the test, but for those that match one of these. Each must match one. */
  expectedErrors: RegExp[];
  /** A tab that is not signed in. */
  visitor: Page;
  /** That tab, signed in as the first admin, on the list of graphs. */
  page: Page;
}

/* eslint-disable no-empty-pattern -- Vitest reads a fixture's needs from its first parameter. */
export const test = base
  .extend<Rig>({
    browser: [
      async ({}, provide) => {
        const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
        await provide(browser);
        await browser.close();
      },
      { scope: "file" },
    ],
    async tenon({}, provide) {
      const tenon = await startTenon(binary);
      await provide(tenon);
      await tenon.remove();
    },
    async outside({}, provide) {
      const outside = await startOutside();
      await provide(outside);
      outside.close();
    },
    expectedErrors: ({}, provide) => provide([]),
    async visitor({ browser, tenon, expectedErrors, task }, provide) {
      const context = await browser.newContext({ baseURL: tenon.origin, viewport: { width: 1440, height: 900 } });
      context.setDefaultTimeout(20_000);
      const errors: string[] = [];
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(message.text());
      });
      context.on("weberror", (error) => errors.push(String(error.error())));
      context.on("request", (request) => {
        if (!request.url().startsWith(`${tenon.origin}/`)) errors.push(`a request to another host: ${request.url()}`);
      });
      if (process.env.TENON_LAG) await context.addInitScript(lag, Number(process.env.TENON_LAG));
      const page = await context.newPage();
      await provide(page);
      if (task.result?.state === "fail") await photograph(page, "failure");
      await context.close();
      // Soft, since a throw here would skip the fixtures' teardown and leave the server running.
      expect.soft(errors.filter((error) => !expectedErrors.some((expected) => expected.test(error)))).toEqual([]);
      expect.soft(expectedErrors.filter((expected) => !errors.some((error) => expected.test(error)))).toEqual([]);
    },
    async page({ visitor, tenon }, provide) {
      await visitor.goto(tenon.setupLink);
      await visitor.getByLabel("Email").fill(admin.email);
      await visitor.getByLabel("Password").fill(admin.password);
      await photograph(visitor, "setup");
      await visitor.keyboard.press("Enter");
      await visitor.getByRole("heading", { name: "Your graphs" }).waitFor();
      await provide(visitor);
    },
  })
  .skipIf(missing.length > 0);

/** Fails on any serious violation that axe finds on the page as it stands. */
export async function accessible(page: Page) {
  const { violations } = await new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary ?? ""}`)),
  ).toEqual([]);
}

/** Saves a screenshot, if TENON_SCREENSHOTS names a folder. With `everyWay` it is also saved narrow, and both in the dark. */
export async function photograph(page: Page, name: string, everyWay = false) {
  const folder = process.env.TENON_SCREENSHOTS;
  if (!folder) return;
  const save = (way: string) => page.screenshot({ path: join(folder, `${name}${way}.png`) });
  await save("");
  const size = page.viewportSize();
  if (!everyWay || !size) return;
  await page.setViewportSize({ width: 1024, height: 768 });
  await save("-narrow");
  await page.emulateMedia({ colorScheme: "dark" });
  await save("-narrow-dark");
  await page.setViewportSize(size);
  await save("-dark");
  await page.emulateMedia({ colorScheme: null });
}
