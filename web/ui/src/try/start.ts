// Starts test runs of the draft.
import type { StoreApi } from "zustand";
import { api, body, Refusal } from "../api/client";
import type { Run } from "../api/contract";
import { contentsOf } from "../document/bodies";
import { errorPort } from "../document/document";
import { inputSchema } from "../document/sample";
import type { Draft } from "../editor/draft";
import { at, isList, isObject, own } from "../json";
import { suggested, unparsedIn } from "./inputs";
import { trialOf, type Pin, type Pins, type Trial } from "./trial";

export function schemaOf({ document, report, types }: Draft): unknown {
  return inputSchema(document, report, types);
}

export function inputOf({ input }: Pick<Trial, "input">, schema: unknown): unknown {
  return input === undefined ? suggested(schema) : input;
}

/** The pins of the nodes that the draft still has. */
export function livePins(draft: Draft, pins: Pins): Pins {
  const { nodes } = contentsOf(draft);
  return Object.fromEntries(Object.entries(pins).filter(([path]) => nodes.has(path)));
}

export function namesModel(setting: string): boolean {
  return setting === "model" || setting === "fallback";
}

/** The names of the connections that a document's settings name. */
export function connectionsIn(value: unknown): string[] {
  if (isList(value)) return value.flatMap(connectionsIn);
  return Object.entries(isObject(value) ? value : {}).flatMap(([key, inner]) =>
    typeof inner === "string" && (key === "connection" || namesModel(key)) ? inner.split("/", 1) : connectionsIn(inner),
  );
}

/** What a node that runs alone is given: each result of the shown run that does not depend on it, and the pins. */
function givenTo(node: string, draft: Draft, { shown, pins }: Trial): Pins {
  const { nodes, edges } = contentsOf(draft);
  const stale = new Set([node]);
  for (const path of stale) for (const { from, to, tool } of edges) if (from.node === path && !tool) stale.add(to.node);
  const given = new Map<string, Pin>();
  for (const { path, owner } of nodes.values()) {
    const [state, outline] = [own(shown?.nodes, path), own(draft.report.nodes, path)];
    if (!state || owner || outline?.entry || outline?.is_tool) continue;
    if (["succeeded", "superseded", "skipped"].includes(state.status)) {
      given.set(path, { result: state.result, port: state.port });
    } else if (state.error && edges.some(({ from }) => from.node === path && from.port === errorPort)) {
      given.set(path, { result: { details: null, ...state.error } });
    }
  }
  return Object.fromEntries([...given, ...Object.entries(livePins(draft, pins))].filter(([path]) => !stale.has(path)));
}

interface Asked {
  /** Run only this step. */
  node?: string;
  /** A chat's turn, in place of what the form has. Its input is made once the draft is saved. */
  turn?: { input: () => Promise<unknown>; conversation: string };
}

async function send(store: StoreApi<Draft>, trialStore: StoreApi<Trial>, { node, turn }: Asked) {
  // Saving may take a while, and a choice that is made meanwhile is for the next run.
  const { writes } = trialStore.getState();
  await Promise.all(trialStore.getState().uploads);
  if (!(await store.getState().save())) return undefined;
  const [draft, trial] = [store.getState(), trialStore.getState()];
  const { user, conversation, trigger } = trial;
  const form = turn
    ? { ...turn, input: await turn.input() }
    : { input: inputOf(trial, schemaOf(draft)), conversation, trigger };
  const unparsed = unparsedIn(form.input);
  if (unparsed) throw new Error(`The input needs mending. ${unparsed.error}`);
  const pins = node ? givenTo(node, draft, trial) : livePins(draft, trial.pins);
  const secrets = Object.fromEntries(Object.entries(trial.secrets).filter(([, token]) => token));
  const request = { ...form, user, secrets, draft: true, trial: { writes, pins, node } };
  return body(api.POST("/graphs/{name}/runs", { params: { path: { name: draft.stored.name } }, body: request }));
}

/** Saves the draft, runs it, and makes that run the editor's. If it does not start, the pane says why. */
export async function startTest(store: StoreApi<Draft>, asked: Asked = {}): Promise<Run | undefined> {
  const trial = trialOf(store.getState().stored.name);
  if (trial.getState().starting) return undefined;
  trial.setState({ starting: true, refusal: undefined, pane: asked.turn ? "chat" : "run" });
  try {
    const run = await send(store, trial, asked);
    if (run) trial.setState({ run: run.id, shown: run, origin: "test", ran: store.getState().saved });
    return run;
  } catch (refusal) {
    trial.setState({ refusal });
    const connection =
      refusal instanceof Refusal && refusal.code === "secret_required" && at(refusal.details, "connection");
    // A called graph may need a token for a connection that this one does not name.
    if (typeof connection === "string")
      trial.setState(({ secrets }) => ({ secrets: { [connection]: "", ...secrets } }));
    return undefined;
  } finally {
    trial.setState({ starting: false });
  }
}
