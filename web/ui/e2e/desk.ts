import type { Page } from "playwright-core";
import { checked } from "./hands";
import type { Outside } from "./outside";
import type { Tenon } from "./tenon";

/** Stores a graph whose terminal tool is paired with its output, and opens it in the editor. */
export async function openDesk(page: Page, tenon: Tenon, { url }: Outside) {
  const replies = `${url}/tickets/{{ input.id }}/replies`;
  await tenon.call("PUT", "/connections/local", { type: "openai_compatible", base_url: `${url}/v1` });
  await tenon.call("PUT", "/graphs/desk", {
    version: 1,
    name: "desk",
    nodes: {
      ticket: { type: "input", settings: { schema: { type: "object", properties: { id: { type: "integer" } } } } },
      clerk: { type: "agent", settings: { model: "local/tiny", prompt: "Ticket {{ input.id }}" } },
      look_up: { type: "http", settings: { description: "Reads the order.", url: `${url}/orders/{{ input.id }}` } },
      send: {
        type: "http",
        settings: {
          description: "Sends the reply.",
          parameters: { type: "object", properties: { text: { type: "string" }, parcel: { type: "integer" } } },
          terminal: true,
          answer: "{{ args.text }}",
          method: "POST",
          url: replies,
          body: { text: "{{ args.text }}", parcel: "{{ args.parcel }}" },
          channel: "customer",
        },
      },
      reply: {
        type: "output.webhook",
        settings: { url: replies, body: { text: "{{ nodes.clerk.text }}" }, channel: "customer" },
      },
      result: {
        type: "output.response",
        settings: { value: { id: "{{ input.id }}", said: "{{ nodes.clerk.text }}" } },
      },
    },
    edges: [
      { from: "ticket", to: "clerk" },
      { from: "look_up", to: "clerk.tools" },
      { from: "send", to: "clerk.tools" },
      { from: "clerk", to: "reply" },
      { from: "reply", to: "result" },
    ],
  });
  await page.goto("/graphs/desk");
  await checked(page);
}
