import { ArrowUp, MessageSquarePlus } from "lucide-react";
import { useEffect, useRef } from "react";
import { api, body } from "../api/client";
import { isComposing } from "../controls/composition";
import { Notice } from "../controls/Notice";
import { useLoaded } from "../controls/useLoaded";
import { useDraft, useDraftStore } from "../editor/draft";
import { ChatTurn } from "./ChatTurn";
import { Refused } from "./Refused";
import { startTest } from "./start";
import { Caller } from "./TryForm";
import { useTrial, useTrialStore } from "./useTrial";

/** Talks to the draft. Each message is a test run, and those of one conversation share its memory. */
export function Chat() {
  const [draft, trial] = [useDraftStore(), useTrialStore()];
  const turns = useTrial(({ chat }) => chat?.turns);
  const busy = useTrial(({ starting, chat }) => starting === true || chat?.turns.some(({ run }) => !run.finished_at));
  const revision = useDraft(({ stored }) => stored.revision);
  const text = useTrial(({ unsent }) => unsent ?? "");
  const setText = (unsent: string) => trial.setState({ unsent });
  const composer = useRef<HTMLTextAreaElement>(null);
  const name = useDraft(({ stored }) => stored.name);
  useEffect(() => composer.current?.focus(), []);

  async function send() {
    if (busy || !text.trim()) return;
    const conversation =
      trial.getState().chat?.conversation ?? `test-${Date.now().toString(36)}${Math.random().toString(36).slice(2, 8)}`;
    setText("");
    const run = await startTest(draft, { turn: { conversation, input: () => chatInput(name, text) } });
    if (!run) {
      setText(text + (trial.getState().unsent ?? ""));
      return;
    }
    trial.setState(({ chat }) => ({ chat: { conversation, turns: [...(chat?.turns ?? []), { said: text, run }] } }));
  }
  function startAnew() {
    trial.setState({ chat: undefined, refusal: undefined });
    composer.current?.focus();
  }

  return (
    <div className="chat">
      {/* The log is laid out from its end, which keeps it scrolled there as text arrives. */}
      <div className="chat-log" role="log" aria-label="Conversation" tabIndex={0}>
        <div className="stack">
          {!turns && <Opening key={revision} name={name} />}
          {turns?.map((turn) => (
            <ChatTurn key={turn.run.id} turn={turn} />
          ))}
          <Refused />
        </div>
      </div>
      <form
        className="composer"
        onSubmit={(event) => {
          event.preventDefault();
          void send();
        }}
      >
        <button
          type="button"
          className="icon"
          aria-label="New conversation"
          title="New conversation"
          disabled={!turns}
          onClick={startAnew}
        >
          <MessageSquarePlus />
        </button>
        <textarea
          ref={composer}
          aria-label="Message"
          placeholder="Write a message. Shift+Enter starts a new line."
          rows={1}
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
            event.preventDefault();
            void send();
          }}
        />
        <button className="primary" aria-disabled={busy}>
          <ArrowUp /> Send
        </button>
      </form>
    </div>
  );
}

function draftWays(name: string) {
  return body(api.GET("/graphs/{name}/ways", { params: { path: { name }, query: { draft: true } } }));
}

/** A message goes where it would from any chat client. */
async function chatInput(name: string, text: string): Promise<unknown> {
  const { chat_field, chat_problem } = await draftWays(name);
  if (chat_problem) throw new Error(`${chat_problem}.`);
  return chat_field ? { [chat_field]: text } : text;
}

function Opening({ name }: { name: string }) {
  const problem = useLoaded(() => draftWays(name)).value?.chat_problem;
  if (problem) return <Notice tone="info">Use Test run, since {problem}.</Notice>;
  return (
    <div className="try-empty">
      <h3>Talk to the draft</h3>
      <p>Each message is a run, and the graph’s agents remember the conversation.</p>
      <Caller chat />
    </div>
  );
}
