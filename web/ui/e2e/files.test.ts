import { buffer } from "node:stream/consumers";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { button, checked, field, group, region, shows } from "./hands";
import { photograph, test } from "./rig";

const bill = {
  name: "청구서 #3 & co.pdf",
  mimeType: "application/pdf",
  buffer: Buffer.from("%PDF-\xff\x00", "latin1"),
};
const note = { name: "<b>note.html", mimeType: "text/html", buffer: Buffer.from("<p>Pay by Friday.".padEnd(3000)) };

async function pick(page: Page, name: string, files: (typeof bill)[]) {
  const chooser = page.waitForEvent("filechooser");
  await group(page, name).getByRole("button").first().click();
  await (await chooser).setFiles(files);
}

test("files are picked in the try form, read by an agent, and downloaded", async ({ page, tenon, outside }) => {
  const open = async (name: string, schema?: object) => {
    await tenon.call("PUT", `/graphs/${name}`, {
      version: 1,
      name,
      nodes: {
        start: { type: "input", settings: { schema } },
        reader: { type: "agent", settings: { model: "local/m", prompt: "When?", attachments: "{{ values(input) }}" } },
        result: { type: "output.response", settings: { value: "{{ input }}" } },
      },
      edges: [
        { from: "start", to: "reader" },
        { from: "reader", to: "result" },
      ],
    });
    await page.goto(`/graphs/${name}`);
    await checked(page);
    await button(page, "Run").click();
  };
  await tenon.call("PUT", "/connections/local", { type: "openai_compatible", base_url: `${outside.url}/v1` });

  await open("loose");
  await pick(page, "Files", [note, bill]);
  await shows(group(page, "Files"), bill.name);
  expect(await field(region(page, "Try"), "Input").inputValue()).toMatch(
    /"file": \{[^}]+note.html[^}]+\},\s+"file2": \{/,
  );
  await photograph(page, "files-loose");

  const properties = {
    bill: { type: "file", description: "The supplier's invoice." },
    notes: { type: "array", items: { type: "file" } },
  };
  await open("bills", { type: "object", required: ["bill"], properties });
  await pick(page, "bill", [note]);
  await button(page, "Clear bill").click();
  await button(region(page, "Try"), "Edit as JSON").click();
  expect(await field(region(page, "Try"), "Input").inputValue()).not.toContain("bill");
  await pick(page, "bill", [bill]);
  await shows(group(page, "bill"), "7 B");

  // A run that is started during an upload waits for it.
  let release = () => {};
  const held = new Promise<void>((resolve) => (release = resolve));
  await page.route(/\/files\?/, (route) => held.then(() => route.continue()));
  await pick(page, "notes", [note]);
  await shows(group(page, "notes"), "Uploading");
  await photograph(page, "files-dialog");
  outside.turns.push({ text: "By Friday." });
  await button(page, "Start run").click();
  release();
  await shows(field(page, "Test status"), "succeeded");
  expect(outside.prompts[0]).toContain("Pay by Friday.");
  expect(outside.prompts[0]).toContain(bill.buffer.toString("base64"));

  await shows(region(page, "Output"), "<b>note.html\n3 KiB");
  await photograph(page, "files-run");
  const downloading = page.waitForEvent("download");
  await region(page, "Output").getByRole("link", { name: bill.name }).click();
  const download = await downloading;
  expect(download.suggestedFilename()).toBe(bill.name);
  expect(await buffer(await download.createReadStream())).toEqual(bill.buffer);
});
