import { expect } from "vitest";
import { at } from "../src/json";
import * as hands from "./hands";
import { button, field, link, node, region, runIs, select, shows } from "./hands";
import { photograph, test } from "./rig";

const chain = (name: string, nodes: Record<string, object>) => {
  const ids = Object.keys(nodes);
  return { version: 1, name, nodes, edges: ids.slice(1).map((to, i) => ({ from: ids[i], to })) };
};

test("a request is imported from curl, code is typed, a graph is chosen, and all of it runs", async ({
  page,
  tenon,
  outside,
  expectedErrors,
}) => {
  expectedErrors.push(/422/);
  await tenon.call(
    "PUT",
    "/graphs/stamp",
    chain("stamp", { start: { type: "input" }, mark: { type: "transform", settings: { value: "stamped" } } }),
  );
  await tenon.call("POST", "/graphs/stamp/publish");
  await tenon.call(
    "PUT",
    "/graphs/mixed",
    chain("mixed", {
      start: { type: "input", settings: { schedule: "@daily" } },
      send: { type: "http", settings: { query: { stale: "1" }, retries: 0 } },
      sum: { type: "code" },
      sub: { type: "graph" },
    }),
  );
  await page.goto("/graphs/mixed");

  await select(page, "send");
  await button(page, "Import from curl").click();
  const dialog = page.getByRole("dialog");
  await page.keyboard.type("wget x");
  await button(dialog, "Import").click();
  await shows(dialog.getByRole("alert"), "starts with curl");
  await field(dialog, "Command").fill(
    `curl ${outside.url}/orders \\\n  -H 'Authorization: Bearer hush' --json '{"id": 9007199254740993}'`,
  );
  await photograph(page, "curl-dialog");
  await button(dialog, "Import").click();
  await shows(page.getByRole("status", { name: "Import" }), "connection");
  expect(await field(page, "Method").inputValue()).toBe("POST");
  await photograph(page, "curl-imported", true);

  await select(page, "sum");
  await field(page, "Code").click();
  await page.keyboard.type("if (input) {\nconsole.log('one');\n}\n");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.type("return 1;");
  await photograph(page, "code");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  await page.keyboard.type("7");

  await select(page, "start");
  await expect.poll(() => field(page, "Next times").getByRole("listitem").count()).toBe(5);
  await select(page, "sub");
  await field(page, "Inspector").getByLabel("Graph", { exact: true }).selectOption("stamp");
  expect(await link(page, "Open stamp").getAttribute("href")).toBe("/graphs/stamp");

  await hands.run(page, "{}");
  await runIs(page, "succeeded");
  expect(outside.writes).toEqual([{ path: "/orders", body: '{"id":9007199254740993}' }]);
  await shows(region(page, "Journal"), "sum logged 1 line");
  await node(page, "sub").locator("header").click();
  await region(page, "Selected node").getByText("mark").click();
  await shows(region(page, "Selected node"), "stamped");
  await photograph(page, "called-graph");

  const nodes = at(await tenon.call("GET", "/graphs/mixed"), "document", "nodes");
  expect(at(nodes, "send", "settings", "retries")).toBe(0);
  expect(at(nodes, "sum", "settings")).toEqual({
    code: "if (input) {\n  console.log('one');\n}\n  return 1;",
    input: 7,
  });
});
