// Serves the page, holds the API key, and lets a visitor reach only their own runs.
import { createHash, randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";

const { TENON_SERVER = "http://127.0.0.1:7300", TENON_API_KEY, PORT = 7400 } = process.env;
const page = readFileSync(new URL("index.html", import.meta.url));

async function serve(request, response) {
  const secret = /(?:^|; )visitor=([\w-]+)/.exec(request.headers.cookie ?? "")?.[1] ?? randomUUID();
  const user = createHash("sha256").update(secret).digest("hex");
  response.setHeader("Set-Cookie", `visitor=${secret}; Path=/; HttpOnly; SameSite=Strict`);
  const send = (status, body = {}) =>
    response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  const left = new AbortController();
  response.on("close", () => left.abort());
  const tenon = (path, body, headers) =>
    fetch(`${TENON_SERVER}/api/v1${path}`, {
      method: body ? "POST" : "GET",
      body: JSON.stringify(body),
      headers: { ...headers, Authorization: `Bearer ${TENON_API_KEY}` },
      signal: left.signal,
    });

  if (request.url === "/") return response.writeHead(200, { "Content-Type": "text/html; charset=utf-8" }).end(page);
  if (request.method === "POST" && !(request.headers["content-length"] < 20_000)) return send(413);
  if (request.method === "POST" && request.url === "/runs") {
    const { message } = await json(request);
    const started = await tenon("/graphs/host/runs", { input: { message }, user, conversation: user });
    return send(started.status, { id: (await started.json()).id });
  }

  // The run object has prompts and results, so it stays here.
  const [, id, part] = /^\/runs\/([\w-]+)\/(\w+)$/.exec(request.url) ?? [];
  const run = id && (await (await tenon(`/runs/${id}`)).json());
  if (run?.user !== user) return send(404);
  // Whether a write in doubt arrived is for the staff to say.
  const approvals = run.pending.filter(({ kind }) => kind === "approval");
  switch (`${request.method} ${part}`) {
    case "GET stream": {
      const stream = await tenon(`/runs/${id}/stream`, undefined, { "Last-Event-ID": request.headers["last-event-id"] ?? "" });
      response.writeHead(stream.status, { "Content-Type": "text/event-stream", "X-Accel-Buffering": "no" });
      return pipeline(stream.body ?? [], response);
    }
    case "GET approvals":
      return send(200, approvals.map(({ id, args }) => ({ id, args })));
    case "POST decisions": {
      const answer = await json(request);
      if (!approvals.some(({ id }) => id === answer.id)) return send(409);
      return send((await tenon(`/runs/${id}/decisions`, { id: answer.id, decision: answer.yes ? "approve" : "reject" })).status);
    }
    default:
      return send(404);
  }
}

const server = createServer((request, response) => serve(request, response).catch(() => response.destroy()));
server.listen(PORT, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
