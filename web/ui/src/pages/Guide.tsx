import { Check, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { useNavigate, useRevalidator } from "react-router";
import { graphAddress } from "../addresses";
import { api, body } from "../api/client";
import type { Connection, GraphSummary, RunSummary } from "../api/contract";
import { Notice } from "../controls/Notice";
import { usePlay } from "../run/Cases";
import { may, useMay } from "../team/role";
import { trialOf } from "../try/trial";
import { ConnectionDialog } from "./ConnectionDialog";
import { isForModel } from "./connectionDraft";

const dismissed = "tenon.guide.dismissed";

/** The runs that the guide goes by, or nothing if there is no guide to show: a published graph has been called. */
export async function loadGuide(): Promise<RunSummary[] | undefined> {
  if (localStorage.getItem(dismissed) || !may("builder")) return undefined;
  const { runs } = await body(api.GET("/runs", { params: { query: { limit: 200 } } }));
  return runs.some(({ version }) => version > 0) ? undefined : runs;
}

interface Props {
  graphs: readonly GraphSummary[];
  connections: readonly Connection[];
  runs: readonly RunSummary[];
  makeAssistant: () => void;
}

/** The way from a fresh server to a graph that is called. Each step is ticked by what the server holds. */
export function Guide({ graphs, connections, runs, makeAssistant }: Props) {
  const [navigate, { revalidate }, admin] = [useNavigate(), useRevalidator(), useMay("admin")];
  const [connecting, setConnecting] = useState(false);
  const example = graphs.find(({ example }) => example);
  const { play, error } = usePlay({ graph: example?.name ?? "" });
  const connected = connections.some(({ type }) => isForModel(type));
  const ran = runs.find(
    ({ scripted, status, graph }) => !scripted && status === "succeeded" && graphs.some(({ name }) => name === graph),
  )?.graph;
  const own = graphs.find(({ example }) => !example)?.name;
  const published = graphs.find(({ version }) => version > 0)?.name;
  const open = (graph: string | undefined, what: string) =>
    graph && (() => void navigate(graphAddress(graph), { state: { open: what } }));
  function tryOut(graph: string) {
    trialOf(graph).setState({ pane: "run", asked: "focus" });
    void navigate(graphAddress(graph));
  }

  const steps: { title: string; text: ReactNode; done: boolean; label: string; act?: (() => void) | "" | false }[] = [
    {
      title: "Play an example",
      text: "Watch an agent work, and approve what it sends. It needs no key.",
      done: runs.some(({ scripted }) => scripted),
      label: "Play one",
      act: example && (() => play(example.cases[0] ?? "")),
    },
    {
      title: "Connect a model",
      text: admin
        ? "OpenAI, Anthropic, Gemini, Ollama, or a server of your own."
        : "An admin adds one under Connections.",
      done: connected,
      label: "Add a model",
      act: admin && (() => setConnecting(true)),
    },
    {
      title: "Run it for real",
      text: "Start from a small assistant, and talk to it in the editor.",
      done: ran !== undefined,
      label: own ? "Open and run" : "Make an assistant",
      act: connected && (own ? () => tryOut(own) : makeAssistant),
    },
    {
      title: "Publish it",
      text: "A version never changes, while you go on editing the draft.",
      done: published !== undefined,
      label: "Open and publish",
      act: open(ran ?? own, "publish"),
    },
    {
      title: "Call it",
      text: "Copy a ready call in curl, Python or JavaScript.",
      done: false,
      label: "Show the call",
      act: open(published, "ways"),
    },
  ];
  const next = steps.find(({ done, act }) => !done && act);
  function dismiss() {
    localStorage.setItem(dismissed, "yes");
    void revalidate();
  }
  return (
    <section className="guide" aria-label="Getting started">
      <header>
        <h2>Getting started</h2>
        <span className="help">
          {steps.filter(({ done }) => done).length} of {steps.length} done
        </span>
        <button className="icon" aria-label="Hide the guide" title="Hide the guide" onClick={dismiss}>
          <X />
        </button>
      </header>
      <ol>
        {steps.map((step, i) => (
          <li
            key={step.title}
            className={step.done ? "done" : undefined}
            aria-current={step === next ? "step" : undefined}
          >
            <span className="step-mark">
              {step.done ? <Check role="img" aria-hidden={false} aria-label="Done" /> : i + 1}
            </span>
            <h3>{step.title}</h3>
            <p className="help">{step.text}</p>
            {!step.done && step.act && (
              <button className={step === next ? "primary" : undefined} onClick={step.act}>
                {step.label}
              </button>
            )}
          </li>
        ))}
      </ol>
      {error && <Notice tone="bad">{error}</Notice>}
      {connecting && (
        <ConnectionDialog taken={connections} saved={() => void revalidate()} close={() => setConnecting(false)} />
      )}
    </section>
  );
}
