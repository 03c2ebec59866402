// The ways in that take an API key.
import { useState } from "react";
import { Copyable } from "../controls/Copyable";
import { Notice } from "../controls/Notice";
import { chatCommand, curlCommand, mcpCommand, streamCommand } from "../editor/curl";
import { javascriptSnippet, pythonSnippet } from "./snippets";
import type { WayProps } from "./way";

function Command({ text }: { text: string }) {
  return <Copyable label="curl command" text={text} />;
}

const snippets = { curl: curlCommand, Python: pythonSnippet, JavaScript: javascriptSnippet };
type Language = keyof typeof snippets;

export function ApiWay({ name, input }: WayProps) {
  const [language, setLanguage] = useState<Language>("curl");
  return (
    <>
      <p>
        Start a run from anywhere, and wait for it. With an <code>Idempotency-Key</code> header, a repeat gets the same
        run. One that stops for approval waits in the Inbox.
      </p>
      <div className="way-part">
        <div className="languages" role="group" aria-label="Language">
          {(Object.keys(snippets) as Language[]).map((each) => (
            <button
              key={each}
              className="small quiet"
              aria-pressed={each === language}
              onClick={() => setLanguage(each)}
            >
              {each}
            </button>
          ))}
        </div>
        <Copyable
          key={language}
          label={language === "curl" ? "curl command" : `${language} code`}
          text={snippets[language](location.origin, name, input)}
        />
      </div>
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
