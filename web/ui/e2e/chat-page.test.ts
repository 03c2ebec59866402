// The example in docs/chat-page, between a browser and the real binary.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { expect, onTestFinished } from "vitest";
import { asText, at } from "../src/json";
import { photograph, test } from "./rig";

const example = (name: string) => fileURLToPath(new URL(`../../../docs/chat-page/${name}`, import.meta.url));

function gate() {
  let open = () => {};
  const until = new Promise<void>((resolve) => (open = resolve));
  return { until, open };
}

test("a guest chats, confirms a booking, and reaches no other guest's run", async ({ browser, tenon, outside }) => {
  const key = asText(at(await tenon.call("POST", "/keys", { name: "chat page" }), "key"));
  const source = await readFile(example("host.yaml"), "utf8");
  await fetch(`${tenon.origin}/api/v1/graphs/host`, {
    method: "PUT",
    headers: { Authorization: `Bearer ${key}`, Connection: "close" },
    body: source.replace("https://restaurant.example", outside.url),
  });
  await tenon.call("POST", "/graphs/host/publish");
  await tenon.call("PUT", "/connections/local", { type: "openai_compatible", base_url: `${outside.url}/v1` });

  async function backend(PORT: string) {
    const env = { TENON_SERVER: tenon.origin, TENON_API_KEY: key, PORT };
    const child = spawn(process.execPath, [example("server.mjs")], { env, stdio: ["ignore", "pipe", "inherit"] });
    onTestFinished(() => void child.kill());
    return { child, url: new URL(String(await once(child.stdout, "data"))) };
  }
  const { child, url } = await backend("0");
  const page = await browser.newPage({ viewport: { width: 720, height: 560 } });
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  const bubbles = () => page.locator("#log > p").allTextContents();
  async function say(message: string) {
    await page.getByLabel("Message").fill(message);
    await page.getByRole("button", { name: "Send" }).click();
  }

  const [greeted, narrated] = [gate(), gate()];
  const greeting = "Good evening. <img src=x onerror=alert(1)> How can I help?";
  const call = { name: "book_table", arguments: '{"time": "<b>Friday</b> 19:00", "guests": 2}' };
  outside.turns.push(
    { text: greeting, until: greeted.until },
    { text: "Let me book that.", until: narrated.until, call },
    { text: "Your table is booked." },
  );
  await page.goto(url.href);
  await say("Hello");
  await expect.poll(bubbles).toEqual(["Hello", greeting]);

  // The backend is replaced in the middle of an answer.
  child.kill();
  await once(child, "exit");
  await backend(url.port);
  greeted.open();
  await say("A table for two");
  await expect.poll(bubbles).toEqual(["Hello", greeting, "A table for two", "Let me book that."]);
  const asked = page.waitForRequest(/approvals$/);
  narrated.open();
  await page.getByText("<b>Friday</b> 19:00, for 2").waitFor();
  expect(await bubbles()).toEqual(["Hello", greeting, "A table for two", ""]);
  await photograph(page, "chat-page");

  const approvals = (await asked).url();
  const id = asText(at(((await (await page.request.get(approvals)).json()) as unknown[])[0], "id"));
  for (const part of ["stream", "approvals", "decisions"]) {
    const decision = part === "decisions" ? { method: "POST", body: JSON.stringify({ id, yes: true }) } : {};
    expect((await fetch(approvals.replace(/approvals$/, part), decision)).status).toBe(404);
  }
  expect(outside.writes).toEqual([]);

  await page.getByRole("button", { name: "Confirm" }).click();
  await expect.poll(bubbles).toEqual(["Hello", greeting, "A table for two", "Your table is booked."]);
  expect(outside.writes).toEqual([{ path: "/bookings", body: '{"guests":2,"time":"<b>Friday</b> 19:00"}' }]);
  expect(outside.prompts[1]).toContain("Good evening.");
  expect(await page.locator("img, b").count()).toBe(0);
  expect(errors).toEqual([]);
});
