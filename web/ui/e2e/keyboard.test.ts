import type { Locator } from "playwright-core";
import { expect } from "vitest";
import { at } from "../src/json";
import { button, checked, field, group, node, shows } from "./hands";
import { accessible, photograph, test } from "./rig";
import { storedOf } from "./stored";

test("a graph is built and run with no pointer", async ({ page, tenon, outside }) => {
  const { keyboard } = page;
  const stored = storedOf(page, tenon, "keys");
  const hasFocus = (element: Locator) => element.evaluate((one) => one === document.activeElement);
  const focusComesTo = (element: Locator) => expect.poll(() => hasFocus(element)).toBe(true);
  async function tabTo(element: Locator, key = "Tab") {
    for (let presses = 0; !(await hasFocus(element)); presses++) {
      expect(presses).toBeLessThan(60);
      await keyboard.press(key);
    }
  }
  /** Opens the picker with a key, and takes its best match. */
  async function pick(key: string, words: string, focused: string) {
    await keyboard.press(key);
    await focusComesTo(field(page, "Search the types"));
    await keyboard.type(words);
    await keyboard.press("Enter");
    await focusComesTo(node(page, focused));
  }
  async function configure(id: string, settings: Record<string, string>) {
    await keyboard.press("Enter");
    for (const [label, text] of Object.entries(settings)) {
      await tabTo(field(page, label).first());
      await keyboard.insertText(text);
    }
    while (!(await hasFocus(node(page, id)))) await keyboard.press("Escape");
  }

  await tenon.call("PUT", "/connections/local", { type: "openai_compatible", base_url: `${outside.url}/v1` });
  await tabTo(button(page, "New graph"));
  await keyboard.press("Enter");
  await keyboard.type("keys");
  await keyboard.press("Enter");
  await page.getByRole("heading", { name: "An empty canvas" }).waitFor();
  await photograph(page, "empty", true);
  await keyboard.press("?");
  await shows(page.getByRole("dialog"), "Wire to a node that is there");
  await photograph(page, "shortcuts", true);
  await accessible(page);
  await keyboard.press("Escape");

  await pick("ControlOrMeta+k", "input", "input");
  await pick("n", "agent", "agent");
  await configure("agent", { Model: "local/tiny", Prompt: "Where is it?" });
  await pick("t", "http", "http");
  await configure("http", { Description: "Reads the order.", URL: `${outside.url}/orders/1` });
  await pick("ControlOrMeta+k", "response", "response");
  await configure("response", { Value: "{{ nodes.agent.text }}" });
  await tabTo(field(page, "Flow edge input → agent"), "Shift+Tab");
  await keyboard.press("Enter");
  await pick("ControlOrMeta+k", "wait", "wait");
  await field(page, "Flow edge wait → agent").waitFor({ state: "attached" });
  await keyboard.press("ControlOrMeta+z");
  await keyboard.press("Escape");
  await pick("ControlOrMeta+k", "state", "state");
  await pick("n", "wait", "wait");
  await tabTo(node(page, "state"), "Shift+Tab");
  await keyboard.press("Shift+Enter");
  await keyboard.press("Delete");

  await tabTo(node(page, "agent"), "Shift+Tab");
  await keyboard.press("Enter");
  await keyboard.press("w");
  await button(group(page, "Node types"), "response").waitFor();
  expect(await button(group(page, "Node types"), "input").count()).toBe(0);
  await photograph(page, "picker-wire");
  await keyboard.press("ArrowDown");
  await keyboard.press("Enter");
  await focusComesTo(node(page, "agent"));
  await keyboard.press("F2");
  await keyboard.type("helper");
  await keyboard.press("Enter");
  await node(page, "helper").waitFor();

  await pick("ControlOrMeta+k", "helper", "helper");
  const before = await stored.value("layout", "nodes", "helper");
  for (const key of ["ArrowUp", "Shift+ArrowUp"]) await keyboard.press(key);
  expect(await stored.value("layout", "nodes", "helper", "y")).toBe(Number(at(before, "y")) - 60);
  expect(await stored.edges()).toEqual(["input helper", "http helper.tools", "helper response"]);
  await checked(page);

  outside.turns.push({ call: { name: "http", arguments: "{}" } }, { text: "In the van." });
  await keyboard.press("ControlOrMeta+Enter");
  await page.getByText("In the van.").first().waitFor();
  expect(outside.reads).toEqual(["/orders/1"]);
});
