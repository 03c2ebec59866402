// What the canvas knows of each sender of webhooks: where its secret comes from, and how it signs.
import type { components } from "../api/schema";
import { curl, quoted } from "../editor/curl";
import { toJson } from "../json";

export type Webhook = components["schemas"]["WebhookState"];

interface Sender {
  title: string;
  /** Where the secret comes from. A sender without this signs nothing. */
  secret?: string;
  /** Set if the secret is ours to choose, to what it starts with. */
  madeWith?: string;
  /** Shell lines that work the headers out from $body and $WEBHOOK_SECRET. */
  lines: string[];
  headers: string[];
}

const now = "at=$(date +%s)";

function hexMac(signed: string): string {
  return `mac=$(printf %s "${signed}" | openssl dgst -sha256 -hmac "$WEBHOOK_SECRET" | sed 's/.* //')`;
}

export const senders: Record<Webhook["signature"], Sender> = {
  none: { title: "Any sender", lines: [], headers: [] },
  standard: {
    title: "Standard Webhooks",
    secret: "The sender's secret, which starts with whsec_. If it asks you for one, make one here.",
    madeWith: "whsec_",
    lines: [
      `${now}; id=msg_$(openssl rand -hex 8)`,
      `key=$(printf %s "\${WEBHOOK_SECRET#whsec_}" | openssl base64 -d -A | od -An -v -tx1 | tr -d ' \\n')`,
      `mac=$(printf %s "$id.$at.$body" | openssl dgst -sha256 -mac HMAC -macopt "hexkey:$key" -binary | openssl base64)`,
    ],
    headers: ["webhook-id: $id", "webhook-timestamp: $at", "webhook-signature: v1,$mac"],
  },
  github: {
    title: "GitHub",
    secret: "Make one here, and give it to GitHub as the webhook's secret.",
    madeWith: "",
    lines: [hexMac("$body")],
    headers: ["X-Hub-Signature-256: sha256=$mac"],
  },
  stripe: {
    title: "Stripe",
    secret: "The endpoint's signing secret at Stripe, which starts with whsec_.",
    lines: [now, hexMac("$at.$body")],
    headers: ["Stripe-Signature: t=$at,v1=$mac"],
  },
  slack: {
    title: "Slack",
    secret: "The app's Signing Secret at Slack.",
    lines: [now, hexMac("v0:${at}:$body")],
    headers: ["X-Slack-Request-Timestamp: $at", "X-Slack-Signature: v0=$mac"],
  },
  telegram: {
    title: "Telegram",
    secret: "Make one here, and give it to setWebhook as secret_token. It is not the bot's token.",
    madeWith: "",
    lines: [],
    headers: ["X-Telegram-Bot-Api-Secret-Token: $WEBHOOK_SECRET"],
  },
};

/** Shell commands that send a delivery as this sender would. */
export function deliveryCommand(address: string, { lines, headers }: Sender, input: unknown): string {
  const send = curl(address, ...headers.map((header) => `-H "${header}"`), `-d "$body"`);
  return [`body=${quoted(toJson(input))}`, ...lines, send].join("\n");
}

/** Hex digits in fours are base64 too, so this suits every sender. */
export function newSecret(start: string): string {
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  return start + Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
