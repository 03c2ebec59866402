import createClient from "openapi-fetch";
import { create } from "zustand";
import { asText, at, parseJson, toJson, tryJson } from "../json";
import type { paths } from "./schema";

export const prefix = "/api/v1";

/** An answer other than 2xx. The message is written for the user. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly details?: unknown,
  ) {
    super(message);
  }
}

/** Set when the server stops knowing this browser, so that the page can ask again without unloading. */
export const useSessionLost = create(() => false);

/** The window's event for a call that the caller's role does not allow. */
export const forbidden = "tenon:forbidden";

class LosslessResponse extends Response {
  override async json(): Promise<unknown> {
    return parseJson(await this.text());
  }
}

const leads = new Map([
  [429, "Tenon is too busy"],
  [503, "Tenon is unavailable for now"],
]);

function refusalOf({ status, headers }: Response, problem: unknown): Refusal {
  const [code, detail] = [asText(at(problem, "code")), asText(at(problem, "detail"))];
  const lead = code === "too_many_tries" ? "Signing in is paused" : leads.get(status);
  if (!lead) return new Refusal(status, code, detail || `The server answered ${status}.`, at(problem, "details"));
  // The server names a wait only where it is safe to ask again.
  const seconds = Number(headers.get("Retry-After"));
  const advice = seconds > 0 ? ` Try again in ${seconds} s.` : "";
  return new Refusal(status, code, `${lead}: ${detail || `it answered ${status}`}.${advice}`);
}

/** Counts the sign-ins, since a refusal of what was asked before the last one says nothing of the session. */
let signIns = 0;

async function send(request: Request): Promise<Response> {
  const [asked, ofSession] = [signIns, /\/(session|setup)$/.test(request.url)];
  const response = await fetch(request).catch(() => {
    throw new Error("The server cannot be reached. Check that Tenon is running, then try again.");
  });
  const text = await response.text();
  if (!response.ok) {
    if (response.status === 401 && !ofSession && asked === signIns) useSessionLost.setState(true);
    if (response.status === 403) dispatchEvent(new Event(forbidden));
    throw refusalOf(response, tryJson(text).value);
  }
  if (ofSession && request.method === "POST") signIns++;
  // openapi-fetch calls json() only on a response that states a length; otherwise it parses by itself.
  return new LosslessResponse(text, { headers: { "Content-Length": String(text.length) } });
}

/** Its calls throw a Refusal, and its numbers keep every digit both ways. */
export const api = createClient<paths, "application/json">({ baseUrl: prefix, fetch: send, bodySerializer: toJson });

/** The body of a call's answer. */
export async function body<T>(call: Promise<{ data?: T }>): Promise<T> {
  const { data } = await call;
  if (data === undefined) throw new Error("The server's answer was empty.");
  return data;
}
