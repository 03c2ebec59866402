// The far side of the network: a streaming Chat Completions server, a shop to read from and a desk that receives.
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

/** One response of the model. It stays open after its text until `until` settles. */
export interface Turn {
  text?: string;
  until?: Promise<unknown>;
  call?: { name: string; arguments: string };
  usage?: { prompt_tokens: number; completion_tokens: number };
}

async function stream(response: ServerResponse, turn: Turn) {
  const send = (delta: object, finish_reason?: string) =>
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  for (const content of turn.text?.match(/\S+\s*/g) ?? []) send({ content });
  await turn.until;
  if (turn.call) send({ tool_calls: [{ index: 0, id: crypto.randomUUID(), type: "function", function: turn.call }] });
  send({}, turn.call ? "tool_calls" : "stop");
  if (turn.usage) response.write(`data: ${JSON.stringify({ choices: [], usage: turn.usage })}\n\n`);
  response.end("data: [DONE]\n\n");
}

export async function startOutside() {
  const outside = {
    url: "",
    /** What the model will say, in order. */
    turns: [] as Turn[],
    /** The bodies of the requests to the model. */
    prompts: [] as string[],
    /** Their Authorization headers. */
    bearers: [] as (string | undefined)[],
    reads: [] as string[],
    writes: [] as { path: string; body: string }[],
    /** The statuses that the desk will answer with, in order; then 201. */
    statuses: [] as number[],
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
  const server = createServer((request, response) => {
    const path = request.url ?? "";
    const answer = (status: number, json: string) =>
      response.writeHead(status, { "Content-Type": "application/json" }).end(json);
    void text(request).then(async (body) => {
      if (path === "/v1/chat/completions") {
        outside.prompts.push(body);
        outside.bearers.push(request.headers.authorization);
        const turn = outside.turns.shift();
        if (turn) await stream(response, turn);
        else answer(400, '{"error": {"message": "the script has ended"}}');
      } else if (path === "/v1/models") {
        answer(200, '{"object": "list", "data": [{"id": "tiny"}]}');
      } else if (request.method === "GET") {
        outside.reads.push(path);
        answer(200, '{"shipped": "Monday", "parcel": 9007199254740995, "note": "<img src=/x onerror=alert(2)>"}');
      } else {
        outside.writes.push({ path, body });
        answer(outside.statuses.shift() ?? 201, "{}");
      }
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  outside.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return outside;
}

export type Outside = Awaited<ReturnType<typeof startOutside>>;
