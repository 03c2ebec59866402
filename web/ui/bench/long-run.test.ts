import { expect } from "vitest";
import { region } from "../e2e/hands";
import { test } from "../e2e/rig";
import { asText, at } from "../src/json";

const items = 2000;

test("a run of 10,000 events opens within 2 s", async ({ page, tenon }) => {
  const step = { type: "transform", settings: { value: { order: "{{ item }}", note: "Shipped on Monday, by van." } } };
  const body = { nodes: { read: step, note: step }, edges: [{ from: "read", to: "note" }] };
  await tenon.call("PUT", "/graphs/long", {
    version: 1,
    name: "long",
    nodes: {
      start: { type: "input" },
      each: {
        type: "for_each",
        settings: { items: `{{ 1..${items} }}`, body, result: "{{ nodes.note }}" },
      },
    },
    edges: [{ from: "start", to: "each" }],
  });
  const id = asText(at(await tenon.call("POST", "/graphs/long/runs?wait=120s", { draft: true }), "id"));
  const { length } = at(await tenon.call("GET", `/runs/${id}/events`), "events") as unknown[];
  expect(length).toBeGreaterThanOrEqual(10_000);

  // From the start of a page load, until every step is in the trace.
  const times: number[] = [];
  for (let i = 0; i < 5; i++) {
    await page.goto("about:blank");
    await page.goto(`/graphs/long/runs/${id}`, { waitUntil: "commit" });
    const opened = await page.waitForFunction(
      (steps) => document.querySelector(".trace header")?.textContent.includes(steps) && performance.now(),
      `${(3 * items + 2).toLocaleString("en")} steps`,
    );
    times.push(Math.round(Number(await opened.jsonValue())));
    await region(page, "Journal").getByText("The run succeeded").waitFor();
  }
  const median = times.toSorted((a, b) => a - b)[2];
  process.stdout.write(`A run of ${length} events opens in ${median} ms (the median of ${times.join(", ")})\n`);
  expect(median).toBeLessThan(2000);
});
