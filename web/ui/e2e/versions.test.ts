import { readFile } from "node:fs/promises";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { at, parseJson } from "../src/json";
import * as hands from "./hands";
import { button, checked, field, link, node, region, select, shows, type } from "./hands";
import { accessible, photograph, test } from "./rig";

const file = `# Greets a visitor.
version: 1
name: greeting
nodes:
  visitor: {type: input}
  # The number is the shop's.
  hello: {type: transform, label: Says hello to each visitor, settings: {value: 9007199254740993}}
  pause: {type: wait, settings: &brief {for: 1s}}
  again: {type: wait, settings: *brief}
  answer: {type: output.response, settings: {value: "{{ nodes.hello }}"}}
edges:
  - {from: visitor, to: hello}
  - {from: hello, to: answer}
  - {from: hello, to: pause}
  - {from: pause, to: again}
`.replaceAll("\n", "\r\n");

async function exported(page: Page, format: string): Promise<string> {
  await button(page, "More").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, `Export as ${format}`).click()]);
  expect(download.suggestedFilename()).toBe(`shop.${format.toLowerCase()}`);
  return readFile(await download.path(), "utf8");
}

test("an imported file keeps its comments, and its versions are compared and rolled back", async ({
  page,
  tenon,
  expectedErrors,
}) => {
  expectedErrors.push(/status of 409/);
  const dialog = page.getByRole("dialog");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Import").click()]);
  await chooser.setFiles({ name: "greeting.yaml", mimeType: "", buffer: Buffer.from(`\uFEFF${file}`, "utf16le") });
  expect(await field(dialog, "Name").inputValue()).toBe("greeting");
  await type(field(dialog, "Name"), "shop");
  await photograph(page, "import");
  await page.keyboard.press("Enter");
  await select(page, "hello");
  expect(await exported(page, "YAML")).toBe(file.replace("greeting", "shop"));
  expect(at(await tenon.call("GET", "/graphs/shop"), "revision")).toBe(1);
  await tenon.call("POST", "/graphs/shop/publish", {});

  // In one edit: a save of the emptied field would take the label out of its place.
  await field(page, "Label").fill("Says goodbye to each visitor");
  expect(await exported(page, "YAML")).toContain("shop's.\r\n  hello: {type: transform, label: Says goodbye to each");
  const json = parseJson(await exported(page, "JSON"));
  expect(String(at(json, "nodes", "hello", "settings", "value"))).toBe("9007199254740993");

  // What an alias shares cannot be changed in place.
  await select(page, "pause");
  await page.keyboard.press("Delete");
  await button(page, "Save without the comments").waitFor();
  await photograph(page, "not-in-place");
  await button(page, "Save without the comments").click();
  await hands.save(page);
  await select(page, "again");
  await page.keyboard.press("Delete");
  await hands.addNode(page, "Transform", "tally");
  await hands.wire(page, "Out of answer", "Into tally");
  await hands.save(page);
  await tenon.call("POST", "/graphs/shop/publish", {});
  await page.reload();
  await type(field(page, "Description"), "Not in any version");
  await checked(page);

  await link(page, "Versions").click();
  await shows(region(page, "Changes"), "Not in any version");
  await field(page, "From").selectOption("Version 1");
  await shows(field(page, "pause"), "removed");
  await field(page, "To").selectOption("Version 2");
  await field(page, "The graph").waitFor({ state: "detached" });
  expect(await field(page, "hello").locator("del, ins").allInnerTexts()).toEqual(["hello", "goodbye"]);
  const drawn = (change: string) =>
    page.locator(`.react-flow .${change}`).evaluateAll((all) => all.map((one) => one.getAttribute("data-id")).sort());
  await expect.poll(() => drawn("removed")).toEqual(["again", "hello → pause", "pause", "pause → again"]);
  expect([await drawn("added"), await drawn("changed")]).toEqual([["answer → tally", "tally"], ["hello"]]);
  await photograph(page, "versions", true);
  await accessible(page);
  await node(page, "pause").click();
  await shows(region(page, "Changes"), "1s");

  await button(page, "Roll back to version 1").click();
  await photograph(page, "roll-back");
  await button(dialog, "Roll back").click();
  await button(page, "Restore version 3").waitFor();
  const nodesOf = async (path: string) => at(await tenon.call("GET", `/graphs/shop${path}`), "document", "nodes");
  expect(await nodesOf("/versions/3")).toEqual(await nodesOf("/versions/1"));
  expect(at(await tenon.call("GET", "/graphs/shop-draft"), "document", "description")).toBe("Not in any version");

  // A draft that was saved elsewhere is kept too, though this tab began with nothing to keep.
  const theirs = { ...(at(await tenon.call("GET", "/graphs/shop"), "document") as object), description: "Theirs" };
  await tenon.call("DELETE", "/graphs/shop-draft");
  await tenon.call("PUT", "/graphs/shop", theirs);
  await button(page, "Restore version 3").click();
  await button(dialog, "Restore").click();
  await shows(dialog, "changed elsewhere");
  await button(dialog, "Restore").click();
  await dialog.waitFor({ state: "detached" });
  expect(at(await tenon.call("GET", "/graphs/shop-draft"), "document", "description")).toBe("Theirs");

  // So is an edit that is still only in this tab.
  await link(page, "Editor").click();
  const saving = await hands.hold(page, "**/api/v1/graphs/shop*");
  await type(field(page, "Description"), "Fourth");
  await link(page, "Versions").click();
  await button(page, "Restore version 3").click();
  await field(dialog, "Keep the present draft as").waitFor();
  await button(dialog, "Cancel").click();
  await (await saving()).continue();

  // What is saved while a publish is answered is no conflict.
  await link(page, "Editor").click();
  const publishing = await hands.hold(page, "**/publish");
  await button(page, "Publish").click();
  await button(dialog, "Publish").click();
  const response = await (await publishing()).fetch();
  await page.keyboard.press("Escape");
  await type(field(page, "Description"), "Fifth");
  await hands.save(page);
  await (await publishing()).fulfill({ response });
  await type(field(page, "Description"), "Sixth");
  await hands.save(page);
  expect(at(await tenon.call("GET", "/graphs/shop"), "document", "description")).toBe("Sixth");

  await button(page, "More").click();
  await field(page, "Dark").check();
  await photograph(page, "menu");
  await page.reload();
  await button(page, "More").waitFor();
  expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe("rgb(18, 20, 22)");
});
