import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect } from "vitest";
import { button, field, group, link, node, region, runIs, shows, type } from "./hands";
import { accessible, photograph, test } from "./rig";

test("a newcomer follows the guide from an example to a call of their own graph", async ({
  page,
  outside,
  expectedErrors,
}) => {
  const [guide, dialog] = [region(page, "Getting started"), page.getByRole("dialog")];
  async function next(done: number, label: string) {
    await shows(guide, `${done} of 5 done`);
    await photograph(page, `guide-${done}`, done === 0);
    await button(guide.locator("[aria-current]"), label).click();
  }
  const home = () => link(page, "Graphs").click();

  await accessible(page);
  await next(0, "Play one");
  await button(page, "Approve").click();
  await runIs(page, "succeeded");
  await link(page, "Next: run a graph of your own").click();

  await next(1, "Add a model");
  await type(field(dialog, "Name"), "mine");
  await type(field(dialog, "Base URL"), outside.url);
  await button(dialog, "Save and test").click();
  await shows(group(dialog, "Test result"), "the address usually ends in /v1");
  await type(field(dialog, "Base URL"), `${outside.url}/v1`);
  await button(dialog, "Save and test").click();
  await shows(group(dialog, "Test result"), "lists 1 model");
  await photograph(page, "connection-tested", true);
  await button(dialog, "Save connection").click();

  await next(2, "Make an assistant");
  await expect.poll(() => field(dialog, "Model").inputValue()).toBe("tiny");
  await photograph(page, "new-assistant", true);
  await button(dialog, "Create").click();
  outside.turns.push({ text: "A joint that holds without glue." });
  await type(field(page, "Message"), `What's a "tenon"?`);
  await page.keyboard.press("Enter");
  await shows(page.getByRole("log"), "holds without glue");
  await expect.poll(() => page.getByRole("log").innerText()).not.toContain("Answering");
  await photograph(page, "first-chat");
  await home();

  await next(3, "Open and publish");
  await button(dialog, "Publish").click();
  await shows(dialog, "Version 1 is published");
  await button(dialog, "Make a key").click();
  const exported = await field(dialog, "Your new key").innerText();
  for (const [language, label, program] of [
    ["curl", "curl command", 'eval "$CODE"'],
    ["Python", "Python code", 'python3 -c "$CODE"'],
    ["JavaScript", "JavaScript code", 'node --input-type=module -e "$CODE"'],
  ] as const) {
    await button(dialog, language).click();
    outside.turns.push({ text: `Hello, ${language}.` });
    const env = { PATH: process.env.PATH, CODE: await field(dialog, label).innerText() };
    const { stdout } = await promisify(execFile)("sh", ["-c", `${exported}\n${program}`], { env });
    expect(stdout).toContain(`Hello, ${language}.`);
    expect(outside.prompts.at(-1)).toContain(String.raw`What's a \"tenon\"?`);
    await photograph(page, `call-${language}`, language === "Python");
  }
  await accessible(page);
  await page.keyboard.press("Escape");

  await home();
  await link(region(page, "Your graphs"), "assistant").waitFor();
  expect(await guide.count()).toBe(0);
  await photograph(page, "graphs-own");

  // An example names a connection that this server lacks.
  expectedErrors.push(/status of 422/);
  await link(page.getByRole("article", { name: "repair-desk" }), "Open in the editor").click();
  await button(page, "Run").click();
  await type(field(region(page, "Try"), "job"), "7");
  await type(field(region(page, "Try"), "text"), "Is it ready?");
  await page.keyboard.press("Control+Enter");
  await button(page, "Use another model").click();
  await expect.poll(() => field(dialog, "Model").inputValue()).toBe("tiny");
  await button(dialog, "Use it").click();
  await shows(node(page, "front_desk"), "mine/tiny");
  await shows(region(page, "Outcome"), "Addresses that end in .example are made up");
  await photograph(page, "example-mended");
  await home();

  await link(page, "Connections").click();
  await button(page, "Test mine").click();
  outside.turns.push({ text: "OK" });
  await type(field(page, "Have a model say a word"), "tiny");
  await page.keyboard.press("Enter");
  await shows(group(page, "Test result"), "tiny answers");
  await photograph(page, "connections-tested", true);
  await accessible(page);
});
