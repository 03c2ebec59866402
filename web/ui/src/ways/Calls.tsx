// The ways in that take an API key.
import { Link } from "react-router";
import { Copyable } from "../controls/Copyable";
import { Notice } from "../controls/Notice";
import { chatCommand, curlCommand, mcpCommand, streamCommand } from "../editor/curl";
import type { WayProps } from "./way";

function Command({ text }: { text: string }) {
  return (
    <>
      <Copyable label="curl command" text={text} />
      <p className="help">
        <Link to="/keys">Make an API key</Link>, and put it in <code>TENON_API_KEY</code>. A run that stops for approval
        waits under Runs.
      </p>
    </>
  );
}

export function ApiWay({ name, input }: WayProps) {
  return (
    <>
      <p>
        Start a run from anywhere, and wait for it. With an <code>Idempotency-Key</code> header, a repeat gets the same
        run.
      </p>
      <Command text={curlCommand(location.origin, name, input)} />
    </>
  );
}

export function StreamWay({ name, input }: WayProps) {
  return (
    <>
      <p>Start a run, and get its progress and its answer as server-sent events.</p>
      <Command text={streamCommand(location.origin, name, input)} />
    </>
  );
}

export function ChatWay({ name, facts }: WayProps) {
  if (facts.chat_problem) return <Notice tone="warn">Not offered, since {facts.chat_problem}.</Notice>;
  return (
    <>
      <p>
        Any OpenAI client can talk to the graph as the model <code>{name}</code>. Give it this base URL, and an API key.
      </p>
      <Copyable label="Base URL" text={`${location.origin}/v1`} />
      <Command text={chatCommand(location.origin, name)} />
    </>
  );
}

export function McpWay({ facts, input }: WayProps) {
  return (
    <>
      <p>
        An MCP client sees the graph as the tool <code>{facts.mcp_tool}</code>. Give it this address, and an API key as
        its bearer token.
      </p>
      <Copyable label="MCP address" text={`${location.origin}/mcp`} />
      <Command text={mcpCommand(location.origin, facts.mcp_tool, facts.mcp_wraps ? { input } : input)} />
    </>
  );
}
