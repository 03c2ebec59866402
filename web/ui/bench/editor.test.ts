// How soon the editor is usable from a cold load, and how smoothly it drags and types with 300 nodes.
import type { Browser, Page } from "playwright-core";
import { expect } from "vitest";
import { openDesk } from "../e2e/desk";
import { boxOf, checked, field, node } from "../e2e/hands";
import { photograph, test } from "../e2e/rig";

const loads = 5;
const steps = 120;

/** An input, and rows of ten nodes that each read the one before. */
function largeGraph(count: number) {
  const ids = Array.from({ length: count }, (_, i) => `n${i}`);
  const before = (i: number) => `n${i % 10 === 1 ? 0 : i - 1}`;
  const step = (i: number) => ({ type: "transform", settings: { value: `{{ nodes.${before(i)} }}` } });
  return {
    version: 1,
    name: "large",
    nodes: Object.fromEntries(ids.map((id, i) => [id, i === 0 ? { type: "input" } : step(i)])),
    edges: ids.slice(1).map((to, i) => ({ from: before(i + 1), to })),
    layout: { nodes: Object.fromEntries(ids.map((id, i) => [id, { x: (i % 20) * 260, y: Math.floor(i / 20) * 170 }])) },
  };
}

function report(what: string, times: number[]) {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => (sorted[Math.ceil(share * sorted.length) - 1] ?? NaN).toFixed(1);
  process.stdout.write(
    `${what}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms, of ${times.length}\n`,
  );
}

/** Reads the processor time that the page's main thread has used, which other work on the machine hardly changes. */
async function processorClock(page: Page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable");
  return async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return (metrics.find(({ name }) => name === "ThreadTime")?.value ?? NaN) * 1000;
  };
}

/** In a new profile with an empty cache: from the start of navigation to the first frame with a node and a wire drawn. */
async function coldLoad(browser: Browser, signedIn: Page, name: string) {
  const context = await browser.newContext({
    storageState: await signedIn.context().storageState(),
    viewport: signedIn.viewportSize(),
  });
  const page = await context.newPage();
  const busyMs = await processorClock(page);
  await page.goto(new URL(`/graphs/${name}`, signedIn.url()).href, { waitUntil: "commit" });
  const drawn = await page.waitForFunction(() => document.querySelector(".react-flow__edge") && performance.now());
  const time = Number(await drawn.jsonValue());
  const work = await busyMs();
  await page.keyboard.press("ControlOrMeta+k");
  await field(page, "Search the types").waitFor();
  await context.close();
  return { time, work };
}

/** The time between frames for as long as an action takes. */
async function framesDuring(page: Page, action: () => Promise<void>): Promise<number[]> {
  const frames = await page.evaluateHandle(() => {
    const recording = { times: [] as number[], stopped: false };
    requestAnimationFrame(function tick(time) {
      recording.times.push(time);
      if (!recording.stopped) requestAnimationFrame(tick);
    });
    return recording;
  });
  await action();
  const times = await frames.evaluate((recording) => Object.assign(recording, { stopped: true }).times);
  return times.slice(1).map((time, i) => time - (times[i] ?? time));
}

test("the editor", async ({ browser, page, tenon, outside }) => {
  await tenon.call("PUT", "/graphs/large", largeGraph(300));
  await openDesk(page, tenon, outside);
  for (const name of ["desk", "large"]) {
    const times = [];
    for (let i = 0; i < loads; i++) times.push(await coldLoad(browser, page, name));
    const work = Math.min(...times.map((load) => load.work)).toFixed(0);
    report(
      `Cold load, ${name === "desk" ? 6 : 300} nodes (${work} ms of work)`,
      times.map(({ time }) => time),
    );
  }

  await page.goto("/graphs/large");
  await checked(page);
  const busyMs = await processorClock(page);

  async function dragIn(view: string) {
    const { x, y, width } = await boxOf(node(page, "n150"));
    await page.mouse.move(x + width / 2, y + 4);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + 4, y + 4);
    const start = await busyMs();
    const frames = await framesDuring(page, () => page.mouse.move(x + width / 2 + 200, y + 120, { steps }));
    const work = ((await busyMs()) - start) / steps;
    await page.mouse.up();
    expect((await boxOf(node(page, "n150"))).x).toBeGreaterThan(x + 150);
    report(`Frames of a drag, ${view} (${work.toFixed(1)} ms of work a move)`, frames);
    await page.keyboard.press("ControlOrMeta+z");
  }
  await photograph(page, "large");
  await dragIn("all 300 nodes in view");
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type("n150");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await boxOf(node(page, "n150"))).width).toBeGreaterThan(150);
  await photograph(page, "large-near");
  await dragIn("zoomed in");

  await field(page, "Label").click();
  const text = "The quick brown fox jumps over the lazy dog";
  const start = await busyMs();
  const frames = await framesDuring(page, () => page.keyboard.type(text, { delay: 60 }));
  report(`Frames of typing (${(((await busyMs()) - start) / text.length).toFixed(1)} ms of work a key)`, frames);
});
