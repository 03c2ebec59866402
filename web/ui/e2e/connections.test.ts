import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { button, field, link, shows } from "./hands";
import { photograph, test } from "./rig";

/** An OAuth2 provider on another site than Tenon's. It asks for consent, checks PKCE, and has an API that wants its token. */
async function startProvider() {
  let challenge: string | null = null;
  const server = createServer((request, response) => {
    const { pathname, searchParams: query } = new URL(request.url ?? "", "http://localhost");
    const answer = (status: number, type: string, body: string) =>
      response.writeHead(status, { "Content-Type": type }).end(body);
    void text(request).then((body) => {
      if (pathname === "/authorize") {
        challenge = query.get("code_challenge");
        const back = `${query.get("redirect_uri")}?state=${query.get("state")}`;
        answer(
          200,
          "text/html",
          `<a href="${back}&code=granted">Allow</a> <a href="${back}&error=access_denied">Deny</a>`,
        );
      } else if (pathname === "/token") {
        const form = new URLSearchParams(body);
        const proof = createHash("sha256").update(form.get("code_verifier") ?? "");
        const good = form.get("code") === "granted" && proof.digest("base64url") === challenge;
        answer(
          good ? 200 : 400,
          "application/json",
          good ? '{"access_token": "the-token"}' : '{"error": "invalid_grant"}',
        );
      } else {
        answer(
          pathname !== "/api" || request.headers.authorization === "Bearer the-token" ? 200 : 401,
          "text/plain",
          "",
        );
      }
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://localhost:${(server.address() as AddressInfo).port}`;
}

test("a database's address is pasted, and an OAuth2 service is connected", async ({ page, tenon, expectedErrors }) => {
  expectedErrors.push(/another host: http:\/\/localhost:/);
  const provider = await startProvider();
  const dialog = page.getByRole("dialog");
  const row = (name: string) => page.getByRole("listitem").filter({ has: page.locator("b", { hasText: name }) });
  async function fill(values: Record<string, string>) {
    for (const [label, value] of Object.entries(values)) await field(dialog, label).fill(value);
  }

  await link(page, "Connections").click();
  await button(page, "New connection").click();
  await fill({ "API key": "typed for another type" });
  await field(dialog, "Type").selectOption("Postgres");
  await fill({ Name: "shop", "Base URL": "postgres://clerk:never-shown@db.example/shop" });
  await button(dialog, "Save connection").click();
  await shows(row("shop"), "postgres://db.example/shop · as clerk");
  await button(page, "Edit shop").click();
  await photograph(page, "connection-postgres");
  await button(dialog, "Save connection").click();
  await dialog.waitFor({ state: "detached" });

  await button(page, "New connection").click();
  await field(dialog, "Type").selectOption("HTTP service");
  await field(dialog, "Credential").selectOption("OAuth2, with a person’s consent");
  await fill({ Name: "desk", "Base URL": provider, "Client ID": "tenon", "Client secret": "never-shown" });
  await fill({ "Authorization URL": `${provider}/authorize`, "Token URL": `${provider}/token` });
  await photograph(page, "connection-oauth");
  await button(dialog, "Connect").click();
  await link(page, "Deny").click();
  await shows(page.getByRole("alert"), "access_denied");
  await shows(row("desk"), "not connected");

  await button(row("desk"), "Connect").click();
  await link(page, "Allow").click();
  await page.getByText("desk is connected.").waitFor();
  expect(page.url()).toBe(`${tenon.origin}/connections`);
  await shows(row("shop"), "has a password");
  await photograph(page, "connections-connected");

  await tenon.call("PUT", "/graphs/me", {
    version: 1,
    name: "me",
    nodes: { in: { type: "input" }, me: { type: "http", settings: { connection: "desk", url: `${provider}/api` } } },
    edges: [{ from: "in", to: "me" }],
  });
  expect(await tenon.call("POST", "/graphs/me/runs?wait=30s", { draft: true })).toMatchObject({ status: "succeeded" });
});
