import type { CDPSession } from "playwright-core";
import { expect } from "vitest";
import { at, toJson } from "../src/json";
import { openDesk } from "./desk";
import { button, checked, field, node, region, run, runIs, save, select, shows, textOf, type, typeJson } from "./hands";
import { test } from "./rig";

const big = "9007199254740993";

test("a big id keeps every digit in a document, an input, arguments and results", async ({ page, tenon, outside }) => {
  await openDesk(page, tenon, outside);
  await select(page, "result");
  await typeJson(page, "Value", `{"id": "{{ input.id }}", "fixed": -${big}}`);
  await save(page);
  await page.reload();
  await select(page, "result");
  expect(await textOf(field(page, "Value 2"))).toBe(`-${big}`);

  outside.turns.push(
    { call: { name: "look_up", arguments: "{}" } },
    { call: { name: "send", arguments: `{"text": "Hi", "parcel": ${big}}` } },
  );
  await run(page, `{"id": ${big}}`);
  await shows(field(page, "Request"), `"parcel": ${big}`);
  await button(page, "Edit…").click();
  const args = await field(page, "Arguments").inputValue();
  await type(field(page, "Arguments"), args.replace("Hi", "Hello"));
  await button(page, "Approve with these arguments").click();
  await runIs(page, "succeeded");

  expect(outside.writes).toEqual([{ path: `/tickets/${big}/replies`, body: `{"parcel":${big},"text":"Hello"}` }]);
  await shows(region(page, "Output"), `"id": ${big}`);
  await shows(region(page, "Output"), `"fixed": -${big}`);
  await node(page, "look_up").click();
  await shows(region(page, "Selected node"), "9007199254740995");
});

test("HTML from a model, a tool or an author stays text", async ({ page, tenon, outside }) => {
  const html = '<img src="/x" onerror="alert(1)"><script>alert(1)</script> **bold** {{ input.id }}';
  await openDesk(page, tenon, outside);
  await select(page, "clerk");
  await type(field(page, "Label"), "<i>Clerk</i>");
  outside.turns.push({ text: html, call: { name: "look_up", arguments: "{}" } }, { text: html });
  await run(page, '{"id": 7}');
  await runIs(page, "succeeded");
  await shows(region(page, "Journal"), html);
  await shows(region(page, "Journal"), "<img src=/x");
  await shows(region(page, "Output"), toJson(html));
  await shows(node(page, "clerk"), "<i>Clerk</i>");
  expect(await page.locator("main :is(img, script, i)").count()).toBe(0);
});

/** Shows the stages of a composition in turn, as an input method does. */
async function compose(ime: CDPSession, ...stages: string[]) {
  for (const text of stages) {
    await ime.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  }
}

test("Korean and Japanese typed through checks and autosaves lose nothing", async ({ page, tenon, outside }) => {
  await openDesk(page, tenon, outside);
  const ime = await page.context().newCDPSession(page);
  await select(page, "clerk");
  const prompt = field(page, "Prompt");
  await type(prompt, "[]");
  await prompt.press("ArrowLeft");
  const stored = async () =>
    at(await tenon.call("GET", "/graphs/desk"), "document", "nodes", "clerk", "settings", "prompt");
  let done = "";
  for (const stages of [
    ["ㅎ", "하", "한"],
    ["그", "글"],
    ["n", "にほん", "日本"],
  ]) {
    for (const stage of stages) {
      await compose(ime, stage);
      // The check and the autosave both come and go while the composition is open.
      await expect.poll(stored).toBe(`[${done}${stage}]`);
      await checked(page);
      await save(page);
    }
    await ime.send("Input.insertText", { text: stages.at(-1) ?? "" });
    done += stages.at(-1) ?? "";
  }
  expect(await textOf(prompt)).toBe("[한글日本]");
  expect(await stored()).toBe("[한글日本]");
});

test("Enter during a composition renames nothing and sends nothing", async ({ page, tenon, outside }) => {
  await openDesk(page, tenon, outside);
  const ime = await page.context().newCDPSession(page);
  await select(page, "result");
  await type(field(page, "Node id"), "");
  await compose(ime, "け", "けっか");
  await page.keyboard.press("Enter");
  await compose(ime, "結果");
  await ime.send("Input.insertText", { text: "結果" });
  expect(await node(page, "result").count()).toBe(1);
  await page.keyboard.press("Enter");
  await node(page, "結果").waitFor();

  outside.turns.push({ call: { name: "send", arguments: '{"text": "Hi"}' } }, { text: "Sorry." });
  await run(page, '{"id": 7}');
  await button(page, "Reject…").click();
  await compose(ime, "ㅇ", "아", "안");
  await page.keyboard.press("Enter");
  await ime.send("Input.insertText", { text: "안" });
  await compose(ime, "ㄷ", "돼");
  await ime.send("Input.insertText", { text: "돼" });
  await page.keyboard.press("Enter");
  await region(page, "reply needs your approval").waitFor();
  expect(outside.prompts[1]).toContain("안돼");
});
