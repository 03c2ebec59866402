import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { asText, at, parseJson } from "../src/json";
import { deliveryCommand, newSecret, senders } from "../src/ways/senders";
import { button, checked, field, region, shows } from "./hands";
import { photograph, test } from "./rig";

const message = "it's $HOME & `pwd`, 한글";

/** A graph that answers with what its run was started with. */
function echo(name: string, triggers: object) {
  const schema = { type: "object", properties: { message: { type: "string" } }, examples: [{ message }] };
  const value = "{{ input.message }} by {{ run.user ?? 'nobody' }} via {{ trigger?.query?.via ?? 'a call' }}";
  return {
    version: 1,
    name,
    nodes: {
      start: { type: "input", settings: { schema, ...triggers } },
      answer: { type: "output.response", settings: { value } },
    },
    edges: [{ from: "start", to: "answer" }],
  };
}

async function shell(command: string, env: Record<string, string>) {
  const { stdout } = await promisify(execFile)("sh", ["-c", command], { env: { PATH: process.env.PATH, ...env } });
  return stdout;
}

async function commandOf(page: Page, way: string) {
  await button(page.getByRole("dialog"), way).click();
  return field(region(page, way), "curl command").innerText();
}

test("a delivery is captured before publishing, and then every way in works as pasted", async ({ page, tenon }) => {
  const name = "메아리";
  const graph = `/graphs/${encodeURIComponent(name)}`;
  const webhook = { signature: "standard", respond: "output" };
  const schedule = { cron: "* * * * * *", timezone: "Asia/Seoul", input: { message: "tick" } };
  await tenon.call("PUT", graph, echo(name, { webhook, schedule, user: "{{ trigger.query?.who ?? 'anyone' }}" }));
  await page.goto(graph);
  await checked(page);

  const dialog = page.getByRole("dialog");
  await button(page, "Ways in").click();
  await shows(dialog, "no signing secret is set");
  await button(dialog, "Make one").click();
  const WEBHOOK_SECRET = await field(dialog, "New secret").innerText();
  await button(dialog, "Set secret").click();
  await expect.poll(() => dialog.innerText()).not.toContain("no signing secret");

  await button(dialog, "Listen").click();
  await shows(dialog, "Send a delivery now");
  const [early, address] = [await commandOf(page, "Webhook"), await field(dialog, "Webhook address").innerText()];
  await shell(early, { WEBHOOK_SECRET: newSecret("whsec_") });
  await shows(dialog, "A request was refused: the signature");
  await photograph(page, "ways-listening");
  const fromKim = early.replace(address, `${address}?who=kim&via=post`);
  expect(parseJson(await shell(fromKim, { WEBHOOK_SECRET }))).toEqual({ status: "captured" });
  await shows(dialog, "from the user kim");
  await photograph(page, "ways-captured", true);
  expect(at(await tenon.call("GET", "/runs"), "runs")).toEqual([]);
  await button(dialog, "Run the draft on it").click();
  await shows(region(page, "Output"), `${message} by kim via post`);

  await button(page, "Publish").click();
  await button(dialog, "Publish").click();
  await shows(dialog, "Version 1 is published");
  await button(dialog, "Rotate").click();
  await shows(dialog, "stops working at once");
  await button(dialog, "Rotate").click();
  await expect.poll(() => field(dialog, "Webhook address").innerText()).not.toBe(address);
  expect(await shell(early, { WEBHOOK_SECRET })).toContain("not_found");
  expect(parseJson(await shell(await commandOf(page, "Webhook"), { WEBHOOK_SECRET }))).toBe(
    `${message} by anyone via a call`,
  );

  const TENON_API_KEY = asText(at(await tenon.call("POST", "/keys", { name: "ways" }), "key"));
  for (const [way, said] of Object.entries({ API: message, Streaming: message, Chat: "Hello!", MCP: message })) {
    const answer = await shell(await commandOf(page, way), { TENON_API_KEY });
    expect(answer.replaceAll("\\u0026", "&"), way).toContain(`${said} by nobody via a call`);
    await photograph(page, `ways-${way}`);
  }

  await button(dialog, "Schedule").click();
  await expect.poll(() => field(dialog, "Next times").getByRole("listitem").count()).toBe(5);
  await shows(field(dialog, "Next times"), "UTC+09:00");
  await shows(field(dialog, "Last ticks"), "started");
  await photograph(page, "ways-schedule");

  for (const [signature, sender] of Object.entries(senders)) {
    await tenon.call("PUT", graph, echo(name, { webhook: { ...webhook, signature } }));
    await tenon.call("POST", `${graph}/publish`);
    const path = asText(at(await tenon.call("GET", `${graph}/webhook`), "path"));
    const answer = await shell(deliveryCommand(tenon.origin + path, sender, { message }), { WEBHOOK_SECRET });
    expect(signature === "slack" ? answer : parseJson(answer), signature).toBe(`${message} by nobody via a call`);
  }

  await tenon.call("PUT", "/graphs/plain", echo("plain", {}));
  await page.goto("/graphs/plain");
  await checked(page);
  await photograph(page, "ways-toolbar", true);
  await button(page, "Ways in").click();
  await button(dialog, "Webhook").click();
  await button(dialog, "Add a webhook").click();
  await expect.poll(() => field(page, "Signature").inputValue()).toBe("none");
  await button(page, "Ways in").click();
  await shows(dialog, "Anyone who has it can start a run");
});
