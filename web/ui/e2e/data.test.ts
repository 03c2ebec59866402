// Settings beside real data: the tree, completion, previews, and the editors that need no JSON.
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { asText, at, parseJson } from "../src/json";
import { openDesk } from "./desk";
import {
  addNode,
  boxOf,
  button,
  checked,
  field,
  group,
  region,
  save,
  select,
  shows,
  textOf,
  type,
  unfold,
} from "./hands";
import { accessible, photograph, test } from "./rig";

const big = "9007199254740993";

const row = (page: Page, path: string) => page.getByRole("tree").getByTitle(path, { exact: true });
const preview = (page: Page, label: string) => field(page, `Preview of ${label}`);

/** Types, and takes the completion that then comes first. */
async function complete(page: Page, typed: string, name: string) {
  await page.keyboard.type(typed);
  const first = ".cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected] .cm-completionLabel";
  await expect.poll(() => page.locator(first).innerText()).toBe(name);
  await page.keyboard.press("Enter");
}

async function dropAtEnd(from: Locator, editor: Locator) {
  const { width, height } = await boxOf(editor);
  await from.dragTo(editor, { targetPosition: { x: width - 4, y: Math.min(height - 12, 16) } });
}

test("settings are written from a run's data", async ({ page, tenon, outside }) => {
  const order = { type: "object", properties: { id: { type: "integer" } } };
  const schema = { type: "object", properties: { "first name": {}, orders: { type: "array", items: order } } };
  const body = { nodes: { tag: { type: "transform", settings: { value: "Order {{ item.id }}" } } } };
  const nodes = {
    start: { type: "input", settings: { schema } },
    fetch: { type: "http", settings: { url: `${outside.url}/stock` } },
    each: { type: "for_each", settings: { items: "{{ input.orders }}", result: "{{ nodes.tag }}", body } },
    size: { type: "switch", settings: { cases: [{ port: "big", when: "true" }] } },
    sum: { type: "code", settings: { code: "return 1" } },
    done: { type: "output.response" },
  };
  const ends = [
    ["start", "fetch"],
    ["fetch", "each"],
    ["each", "size"],
    ["size.big", "sum"],
    ["sum", "done"],
  ];
  await tenon.call("PUT", "/graphs/shop", {
    version: 1,
    name: "shop",
    nodes,
    edges: ends.map(([from, to]) => ({ from, to })),
  });
  await page.goto("/graphs/shop");

  // With no run, the schema and the types of the nodes give the fields.
  await select(page, "done");
  await shows(region(page, "Data"), "Run the draft");
  const value = field(page, "Value");
  await value.click();
  await complete(page, "{{ fe", "nodes.fetch");
  await complete(page, ".st", "status");
  await page.keyboard.press("End");
  await complete(page, " {{ input.", "first name");
  expect(await textOf(value)).toBe('{{ nodes.fetch.status }} {{ input["first name"] }}');
  expect(await value.locator(".expression").count()).toBe(2);
  await photograph(page, "data-none");
  await save(page);

  const input = { "first name": "Ada", 이름: "민수", orders: [{ id: parseJson(big) }, { id: 2 }] };
  const first = asText(at(await tenon.call("POST", "/graphs/shop/runs?wait=60s", { input, draft: true }), "id"));
  await page.reload();
  await select(page, "done");
  await shows(preview(page, "Value"), "200 Ada");

  // A composition outlasts a problem that comes and goes, a list of completions, and a preview.
  const ime = await page.context().newCDPSession(page);
  const compose = (text: string) =>
    ime.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  await type(value, "{{ input. }}");
  for (let i = 0; i < 3; i++) await page.keyboard.press("ArrowLeft");
  await expect.poll(() => value.getAttribute("aria-invalid")).toBe("true");
  await compose("ㅇ");
  await shows(preview(page, "Value"), "input.ㅇ is missing");
  await compose("이");
  await page.getByRole("option", { name: "이름" }).waitFor();
  await ime.send("Input.insertText", { text: "이" });
  await compose("르");
  await compose("름");
  await shows(preview(page, "Value"), "민수");
  await ime.send("Input.insertText", { text: "름" });
  expect(await textOf(value)).toBe("{{ input.이름 }}");

  await type(value, "{{ upp");
  await shows(page.locator(".cm-completionInfo"), "The text in capitals.");
  await photograph(page, "completion", true);
  await complete(page, "", "upper");
  await complete(page, "nodes.fetch.body.sh", "shipped");
  await shows(preview(page, "Value"), "MONDAY");
  await page.keyboard.type("x");
  await shows(preview(page, "Value"), 'is missing (did you mean "shipped"?)');

  // A drop writes a template where the field is one, and a bare path elsewhere.
  await type(value, "Id ");
  await row(page, "input.orders").click();
  await row(page, "input.orders[0]").click();
  await dropAtEnd(row(page, "input.orders[0].id"), value);
  expect(await textOf(value)).toBe("Id {{ input.orders[0].id }}");
  await shows(preview(page, "Value"), `Id ${big}`);
  await photograph(page, "data", true);
  await accessible(page);

  await select(page, "size");
  const when = field(page, "When");
  await row(page, "input.orders").waitFor();
  await type(when, '"Ada" == ');
  await page.keyboard.press("ControlOrMeta+i");
  await page.keyboard.press("Escape");
  await page.keyboard.type(" ");
  await page.keyboard.press("Backspace");
  await page.keyboard.press("ControlOrMeta+i");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.keyboard.type(" && true");
  expect(await textOf(when)).toBe('"Ada" == input["first name"] && true');
  await shows(preview(page, "When"), "true");

  // The editor's own keys work in a field, and what they change shows there.
  await page.keyboard.press("ControlOrMeta+z");
  await expect.poll(() => textOf(when)).not.toContain("&& true");
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect.poll(() => textOf(when)).toContain("&& true");
  await page.keyboard.press("ControlOrMeta+k");
  await button(page, "Transform").waitFor();
  await page.keyboard.press("Escape");

  await select(page, "sum");
  const code = field(page, "Code");
  await type(code, "return ");
  await dropAtEnd(row(page, "nodes.size.port"), code);
  await shows(region(page, "Data"), "Code reads only its Input setting");
  await dropAtEnd(row(page, "input.orders"), code);
  await complete(page, "[0].", "id");
  expect(await textOf(code)).toBe("return input.orders[0].id");
  await shows(code.locator(".tok-keyword"), "return");
  await photograph(page, "data-code", true);

  // Tab only passes through a program until something is typed there.
  await field(page, "Label").click();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  expect(await field(page, "Input").evaluate((editor) => editor === document.activeElement)).toBe(true);

  await select(page, "each/tag");
  await shows(preview(page, "Value"), `Order ${big}`);
  await field(page, "Item to show").selectOption("1");
  await shows(preview(page, "Value"), "Order 2");
  await button(page, "Last output").click();
  await shows(row(page, "nodes.tag"), "Order 2");

  // The canvas keeps most of a small window, and a result is text.
  await select(page, "fetch");
  await page.setViewportSize({ width: 1024, height: 768 });
  await button(page, "Last output").click();
  await row(page, "nodes.fetch.body").click();
  await shows(row(page, "nodes.fetch.body.note"), "<img src=/x");
  expect((await boxOf(page.locator(".react-flow"))).width).toBeGreaterThan(600);
  await photograph(page, "data-output");
  expect(outside.reads).toEqual(["/stock"]);

  // A pin stands in for the run's result, and Ctrl+Enter in a field brings new data.
  await page.setViewportSize({ width: 1440, height: 900 });
  await button(page, "Pin this result").click();
  await button(page, "Edit the pin").click();
  await field(page.getByRole("dialog"), "Result").fill('{"status": 418}');
  await button(page, "Pin").click();
  await shows(row(page, "nodes.fetch"), "pinned");
  await select(page, "done");
  await value.fill("{{ nodes.fetch.status }} {{ run.id }}");
  await shows(preview(page, "Value"), `418 ${first}`);
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect.poll(() => preview(page, "Value").innerText()).not.toContain(first);
  expect(await textOf(value)).toBe("{{ nodes.fetch.status }} {{ run.id }}");
  await photograph(page, "data-tried", true);
});

test("schemas, bodies and effects are edited with no JSON, and nothing else in them changes", async ({
  page,
  tenon,
  outside,
}) => {
  const odd = { oneOf: [{ type: "string" }, { $ref: "#/$defs/id" }] };
  const rest = { $defs: { id: { type: "integer" } }, additionalProperties: false };
  await openDesk(page, tenon, outside);
  await select(page, "look_up");
  const parameters = group(page, "Parameters");
  await button(page, "Edit as JSON: Parameters").click();
  await field(page, "Parameters").fill(JSON.stringify(odd));
  await select(page, "send");
  await select(page, "look_up");
  expect(parseJson(await textOf(field(page, "Parameters")))).toEqual(odd);
  const properties = { key: odd, limit: { type: "integer", minimum: 1 } };
  await field(page, "Parameters").fill(JSON.stringify({ type: "object", properties, required: ["key"], ...rest }));
  await button(page, "Edit as fields: Parameters").click();
  await shows(parameters, "Also in the JSON: minimum.");
  await type(field(page, "Name of field 1 in Parameters"), "order");
  await field(page, "Type of limit").selectOption("Number");
  await button(page, "Add a field to Parameters").click();
  await page.keyboard.type("lines\n");
  await field(page, "Type of lines").selectOption("List");
  await field(page, "Type of each of lines").selectOption("Choice");
  await type(field(page, "Choices of each of lines"), "open\npaid");
  await type(field(page, "Description of lines"), "Which to show.");
  await field(page, "Required: lines").uncheck();
  await photograph(page, "parameters", true);

  await button(page, "Add to Query").click();
  await page.keyboard.type("v");
  await page.keyboard.press("Tab");
  await page.keyboard.type("{{ inptu }}");
  await shows(group(page, "Query").locator(".row"), "did you mean “input”?");
  await type(field(group(page, "Query"), "Value 1"), "2.0");

  // A rare setting shows its default, and its fold opens by itself once it holds something.
  expect(await field(page, "Retries").count()).toBe(0);
  await unfold(page, "More settings");
  expect(await field(page, "Retries").getAttribute("placeholder")).toBe("2");
  await type(field(page, "Retries"), "5");
  await select(page, "send");
  await select(page, "look_up");
  await shows(page.locator(".field", { has: field(page, "Retries") }), "Default: 2.");

  const follows = field(page, "What follows");
  expect(await page.getByRole("radio", { name: "It only reads" }).isChecked()).toBe(true);
  await shows(follows, "may be sent again");
  await field(page, "Method").selectOption("POST");
  await shows(follows, "A person approves each request");
  await shows(follows, "never repeats it");
  await field(page, "Approval").selectOption("Never ask");
  await shows(follows, "without asking anyone");
  await photograph(page, "effect", true);
  await page.getByRole("radio", { name: "It only reads" }).check();
  await shows(follows, "may be sent again");

  await button(page, "Add a field to Body").click();
  await page.keyboard.type("page\n");
  await type(field(group(page, "Body"), "Value 1"), big);
  await button(page, "Add a list to Body").click();
  await page.keyboard.type("ids\n");
  await button(page, "Add an item to ids").click();
  await page.keyboard.type("[x] {{ args.order }}");
  await photograph(page, "body-rows", true);
  await checked(page);
  await accessible(page);

  await save(page);
  const lines = { type: "array", description: "Which to show.", items: { type: "string", enum: ["open", "paid"] } };
  expect(at(await tenon.call("GET", "/graphs/desk"), "document", "nodes", "look_up", "settings")).toEqual({
    description: "Reads the order.",
    url: `${outside.url}/orders/{{ input.id }}`,
    parameters: {
      type: "object",
      properties: { order: odd, limit: { type: "number", minimum: 1 }, lines },
      required: ["order"],
      ...rest,
    },
    query: { v: "2.0" },
    method: "POST",
    approval: "never",
    effect: "read",
    body: { page: parseJson(big), ids: ["[x] {{ args.order }}"] },
    retries: 5,
  });

  await addNode(page, "SQL", "ask");
  await type(field(page, "Query"), "select {{ 1 + 1 }}");
  await shows(field(page, "Query").locator(".tok-keyword"), "select");
  await shows(preview(page, "Query"), "$1 = 2");
  const taken = page.evaluate(
    () =>
      new Promise((resolve) =>
        addEventListener("keydown", (event) => event.key === "s" && resolve(event.defaultPrevented)),
      ),
  );
  await page.getByRole("radio", { name: "It writes" }).check();
  await shows(follows, "never repeats it");
  await field(page, "Query").press("ControlOrMeta+s");
  expect(await taken).toBe(true);
  await button(page, "Add a connection").click();
  expect(await field(page.getByRole("dialog"), "Type").inputValue()).toBe("Postgres");
});
