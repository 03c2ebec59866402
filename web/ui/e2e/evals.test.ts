import { expect } from "vitest";
import { button, field, link, region, shows } from "./hands";
import { accessible, photograph, test } from "./rig";

test("a data set is uploaded, two versions are compared, and nothing is sent", async ({
  page,
  tenon,
  outside,
  expectedErrors,
}) => {
  const price = { input: 2, output: 10 };
  await tenon.call("PUT", "/connections/local", { type: "openai_compatible", base_url: `${outside.url}/v1`, price });
  const save = (system: string) =>
    tenon.call("PUT", "/graphs/triage", {
      version: 1,
      name: "triage",
      nodes: {
        start: { type: "input", settings: { schema: { type: "object", properties: { order: { type: "integer" } } } } },
        clerk: { type: "agent", settings: { model: "local/tiny", prompt: `${system} {{ input.text }}` } },
        file: {
          type: "output.webhook",
          settings: { url: `${outside.url}/desk`, body: { order: "{{ input.order }}" } },
        },
        result: { type: "output.response", settings: { value: "{{ nodes.clerk.text }}" } },
      },
      edges: [
        { from: "start", to: "clerk" },
        { from: "clerk", to: "file" },
        { from: "clerk", to: "result" },
      ],
    });
  await save("Name a team.");
  await tenon.call("POST", "/graphs/triage/publish");
  await save("Say billing or shipping.");

  const upload = (text: string) =>
    field(page, "Data set").setInputFiles({
      name: "tickets.csv",
      mimeType: "text/csv",
      buffer: Buffer.from(`\ufeff${text}`, "utf16le"),
    });
  await page.goto("/graphs/triage/evals");
  await button(page, "New eval").click();
  await upload("order;text;expected\r\nsoon;Hello;billing\r\n");
  expectedErrors.push(/422/);
  await button(page, "Start").click();
  await shows(page.getByRole("alert"), 'line 2: order: "soon" is not a number');

  await upload(
    "order;text;expected\r\n9007199254740993;Charged twice;billing\r\n2;<b>Late</b>;shipping\r\n3;Lost;shipping\r\n",
  );
  await field(page, "Against").selectOption("Version 1");
  await page.getByText("More settings").click();
  await field(page, "Runs at once").fill("1");
  await accessible(page);
  await photograph(page, "eval-form");
  let release = () => {};
  const until = new Promise<void>((resolve) => (release = resolve));
  const usage = { prompt_tokens: 1000, completion_tokens: 20 };
  const answers = ["billing", "sales", "shipping", "shipping", "billing"];
  outside.turns.push(...answers.map((text) => ({ text, usage })), { text: "sales", until });
  await button(page, "Start").click();
  await shows(page.getByRole("main"), "2 of 3 rows");
  await photograph(page, "eval-running");
  release();

  const summary = region(page, "Summary");
  await shows(summary, "1 fixed, 0 broken, 2 unchanged");
  await page.getByRole("img", { name: "draft: 66.7% (20.8% to 93.9%); version 1: 33.3% (6.1% to 79.2%)" }).waitFor();
  await shows(summary.getByRole("row", { name: "Cost" }), "$0.0066\tcost unknown");
  await shows(region(page, "Rows"), "<b>Late</b>");
  await accessible(page);
  await photograph(page, "eval", true);
  await field(page, "Show").selectOption("Fixed");
  await shows(region(page, "Rows"), "1 row");
  await button(page, "Row 1").click();
  await shows(region(page, "draft, run 1"), '"order": 9007199254740993');
  await photograph(page, "eval-row");
  expect(outside.writes).toEqual([]);

  await page.keyboard.press("Escape");
  await link(page, "All evals").click();
  await shows(page.getByRole("main"), "finished");
  await photograph(page, "evals");
  await link(page, "tickets.csv: draft against version 1").click();
  await button(page, "Delete this eval").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await shows(page.getByRole("main"), "No evals yet");
  await accessible(page);
  await photograph(page, "evals-empty");
});
