// What a user does on the canvas, by the mouse and the keys, and how a test reads the result.
import type { Locator, Page, Route } from "playwright-core";
import { expect } from "vitest";

export function button(scope: Page | Locator, name: string): Locator {
  return scope.getByRole("button", { name, exact: true });
}

export function link(scope: Page | Locator, name: string): Locator {
  return scope.getByRole("link", { name, exact: true });
}

export function field(scope: Page | Locator, label: string): Locator {
  return scope.getByLabel(label, { exact: true });
}

export function node(page: Page, id: string): Locator {
  return field(page, `Node ${id}`);
}

export function region(page: Page, name: string): Locator {
  return page.getByRole("region", { name, exact: true });
}

export function group(scope: Page | Locator, name: string): Locator {
  return scope.getByRole("group", { name, exact: true });
}

/** Waits until the element's text holds this. */
export async function shows(element: Locator, text: string) {
  await expect.poll(() => element.innerText()).toContain(text);
}

export async function runIs(page: Page, status: string) {
  await shows(field(page, "Run status"), status);
}

/** Waits until the report is about the document as it stands. */
export async function checked(page: Page) {
  await page.locator("main[aria-busy=false]").waitFor();
}

/** Replaces a field's text, key by key. */
export async function type(control: Locator, text: string) {
  await control.click();
  await control.press("ControlOrMeta+a");
  await control.press("Delete");
  await control.pressSequentially(text);
}

/** The text of a setting that takes expressions, code or JSON. It is an editor, and has no inputValue. */
export function textOf(editor: Locator): Promise<string> {
  return editor.evaluate((content) => {
    const lines = [...content.querySelectorAll(".cm-line")].map((line) => line.textContent);
    return content.querySelector(".cm-placeholder") ? "" : lines.join("\n");
  });
}

/** Replaces a schema, or a value that is shown as rows, by typing its JSON. */
export async function typeJson(page: Page, label: string, json: string) {
  await button(page, `Edit as JSON: ${label}`).click();
  await type(field(page, label), json);
}

/** Opens a fold of settings, unless it is open. */
export async function unfold(scope: Page | Locator, title: string) {
  const fold = group(scope, title);
  if ((await fold.getAttribute("open")) === null) await fold.locator("> summary").click();
}

/** Selects a node in the editor. The page that is being left may draw it too. */
export async function select(page: Page, id: string) {
  await field(page, "Inspector").waitFor();
  await node(page, id).locator("header").click();
  await expect.poll(() => field(page, "Node id").inputValue()).toBe(id.replace(/.*\//, ""));
}

export async function newGraph(page: Page, name: string) {
  await button(page, "New graph").click();
  await type(field(page, "Name"), name);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "An empty canvas" }).waitFor();
}

/** Renames the selected node, and waits for it at that path. */
export async function rename(page: Page, path: string) {
  await type(field(page, "Node id"), path.replace(/.*\//, ""));
  await page.keyboard.press("Enter");
  await node(page, path).waitFor();
  await checked(page);
}

export async function addNode(page: Page, title: string, path: string) {
  await button(page, "Add node").click();
  await button(page, title).click();
  await rename(page, path);
}

/** Waits until the canvas stands still. A report resizes cards, and a new size or view takes two frames to draw. */
async function still(page: Page) {
  await page.locator("main[aria-busy=true]").waitFor({ state: "detached" });
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
}

export async function boxOf(element: Locator) {
  await still(element.page());
  const box = await element.boundingBox();
  if (!box) throw new Error(`${String(element)} is not on the screen`);
  return box;
}

/** Ends a drag. React Flow swallows clicks until a timer that it sets has run, which a busy browser puts after input. */
export async function letGo(page: Page) {
  await page.mouse.up();
  await page.evaluate(() => new Promise((resolve) => setTimeout(resolve)));
}

/** Drags an element by its middle, to a point of the screen. */
export async function drag(element: Locator, { x, y }: { x: number; y: number }) {
  const { mouse } = element.page();
  const from = await boxOf(element);
  await element.hover();
  await mouse.down();
  // A drag counts from its first step.
  await mouse.move(from.x + from.width / 2 + 4, from.y + from.height / 2);
  await mouse.move(x, y, { steps: 3 });
  await letGo(element.page());
}

/** Drags from one port to another, each named by its tooltip. */
export async function wire(page: Page, from: string, to: string) {
  await still(page);
  await page.getByTitle(from, { exact: true }).hover();
  await page.mouse.down();
  const box = await boxOf(page.getByTitle(to, { exact: true }));
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 4 });
  await letGo(page);
  await checked(page);
}

/** Playwright will not click a level line, which has no height. */
export async function clickEdge(page: Page, name: string) {
  const box = await boxOf(field(page, name));
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
}

export async function clickEmptyCanvas(page: Page) {
  await page.locator(".react-flow__pane").click({ position: { x: 200, y: 12 } });
}

/** Waits for autosave. */
export async function save(page: Page) {
  await page.getByText("Saved", { exact: true }).waitFor();
}

/** Starts a run of the draft with real writes, from the try pane. `more` holds the text of other fields, by label. */
export async function startRun(page: Page, input: string, more: Record<string, string> = {}) {
  const pane = region(page, "Try");
  if (!(await pane.isVisible())) await button(page, "Run").click();
  await field(pane, "Send for real").check();
  if (await button(pane, "Edit as JSON").isVisible()) await button(pane, "Edit as JSON").click();
  await type(field(pane, "Input"), input);
  for (const [label, text] of Object.entries(more)) {
    if (!(await field(pane, label).isVisible())) await pane.locator("summary").click();
    await type(field(pane, label), text);
  }
  await button(pane, "Start run").click();
}

/** Starts a run, and opens its page. */
export async function run(page: Page, input: string, more: Record<string, string> = {}) {
  const started = page.waitForResponse(
    (response) => response.request().method() === "POST" && response.url().endsWith("/runs"),
  );
  await startRun(page, input, more);
  const id = (await (await started).headerValue("Location"))?.replace(/.*\//, "") ?? "";
  // By the key, since the pane grows when a question comes, and the link would move from under a click.
  await region(page, "Outcome").locator(`a[href$="/${id}"]`).press("Enter");
  await field(page, "Run status").waitFor();
}

/** The names of the nodes that are not wholly on the canvas. */
export async function nodesOutOfView(page: Page) {
  await still(page);
  return page.locator(".react-flow").evaluate((canvas) => {
    const view = canvas.getBoundingClientRect();
    return [...canvas.querySelectorAll(".react-flow__node")].flatMap((card) => {
      const { left, right, top, bottom } = card.getBoundingClientRect();
      return left < view.left || right > view.right || top < view.top || bottom > view.bottom ? [card.ariaLabel] : [];
    });
  });
}

/** Holds the next request to a URL back. The function that it gives waits for that request. */
export async function hold(page: Page, url: string) {
  let arrive: (route: Route) => void = () => {};
  const arrived = new Promise<Route>((resolve) => (arrive = resolve));
  await page.route(url, (route) => arrive(route), { times: 1 });
  return () => arrived;
}
