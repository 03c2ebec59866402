import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseJson, toJson } from "../src/json";

const adminKey = "an-admin-key-for-the-browser-tests";

interface Launch {
  flags?: string[];
  env?: Record<string, string>;
}

/** Starts the binary, and resolves once it has printed a link to itself. */
async function serve(binary: string, data: string, address: string, link: RegExp, { flags = [], env }: Launch = {}) {
  const child = spawn(binary, ["serve", "--addr", address, "--data", data, ...flags], {
    env: { ...env, TENON_ADMIN_KEY: adminKey },
  });
  const exited = once(child, "exit");
  let output = "";
  const url = await new Promise<URL>((resolve, reject) => {
    function read(chunk: Buffer) {
      output += chunk.toString();
      const [found] = link.exec(output) ?? [];
      if (found) resolve(new URL(found));
    }
    child.stdout.on("data", read);
    child.stderr.on("data", read);
    exited.then(() => reject(new Error(`tenon serve ended:\n${output}`)), reject);
  });
  async function stop() {
    child.kill("SIGTERM");
    await exited;
  }
  return { url, stop };
}

/** A server on an empty data folder. */
export async function startTenon(binary: string) {
  const data = await mkdtemp(join(tmpdir(), "tenon-e2e-"));
  let server = await serve(binary, data, "127.0.0.1:0", /http:\/\/\S+\/setup#\S+(?=\s)/);
  const { origin, host, href: setupLink } = server.url;
  return {
    origin,
    setupLink,
    /** Calls the API as a script would. */
    async call(method: string, path: string, body?: unknown): Promise<unknown> {
      const response = await fetch(`${origin}/api/v1${path}`, {
        method,
        headers: { Authorization: `Bearer ${adminKey}`, Connection: "close" },
        body: body === undefined ? undefined : toJson(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${method} ${path}: ${text}`);
      return text ? parseJson(text) : undefined;
    },
    stop: () => server.stop(),
    async startAgain(launch?: Launch) {
      server = await serve(binary, data, host, /http:\/\/\S+(?=\s)/, launch);
    },
    async remove() {
      await server.stop();
      await rm(data, { recursive: true });
    },
  };
}

export type Tenon = Awaited<ReturnType<typeof startTenon>>;
