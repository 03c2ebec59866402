import { createContext, use } from "react";
import { createStore, useStore, type StoreApi } from "zustand";
import type { Run, RunEvent, Update } from "../api/contract";
import type { Scene } from "../canvas/scene";
import { asText, at, share } from "../json";
import { withPasses, type Passes } from "./passes";
import { repeatsOf, tallyOf, withEnds, type Ends } from "./repeats";

/** What a viewer knows of a run. */
export interface Progress {
  run: Run;
  /** The committed events, in order. */
  events: readonly RunEvent[];
  streams: NonNullable<Scene["streams"]>;
  ends: Ends;
  /** The ends, with what is under way. */
  repeats: Ends;
  tallies: NonNullable<Scene["tallies"]>;
  passes: Passes;
}

/** What is known of a run before its journal is read. */
export function startOf(run: Run): Progress {
  return { run, events: [], streams: {}, passes: {}, ...withRepeats(run, new Map(), {}) };
}

function withRepeats(run: Run, ends: Ends, before: Progress["tallies"]) {
  const repeats = repeatsOf(run, ends);
  const tallies = Object.fromEntries([...repeats].map(([path, states]) => [path, tallyOf(states.values())]));
  return { ends, repeats, tallies: share(before, tallies) };
}

/** One run being followed, on the canvas of the document that it began with. */
export interface Following extends Progress, Omit<Scene, keyof Progress> {
  /** The socket broke, and is not back yet. */
  dropped: boolean;
  /** The item or turn that the user picked, such as each[3]. */
  item?: string;
  pickItem: (item: string) => void;
  /** The address of the span that the user picked in the trace. Selecting on the canvas clears it. */
  step?: string;
}

/**
 * Folds an update in. Streamed text and the journal travel apart, so either may be ahead: text is
 * shown only until the journal has an event at its step.
 */
export function advance(known: Progress, update: Update): Progress {
  const committed = update.events.filter(({ seq }) => seq !== undefined);
  const events = committed.length > 0 ? known.events.concat(committed) : known.events;
  const run = share(known.run, update.run ?? known.run);
  const streams = new Map(Object.entries(known.streams));
  for (const { type, node = "", step, data } of update.events) {
    const stream = streams.get(node);
    const current = stream?.step === step ? stream : undefined;
    if (type !== "text.delta") {
      if (current) streams.delete(node);
    } else if (current ?? !events.some((event) => event.step === step)) {
      streams.set(node, { step, text: (current?.text ?? "") + asText(at(data, "text")) });
    }
  }
  const { ends, repeats, tallies } =
    run === known.run && events === known.events
      ? known
      : withRepeats(run, withEnds(known.ends, committed), known.tallies);
  const passes = withPasses(known.passes, committed);
  return { run, events, ends, repeats, tallies, passes, streams: run.finished_at ? {} : Object.fromEntries(streams) };
}

/** How many of a retry's events, after its first, are copied from the run before. */
export function carriedCount(events: readonly RunEvent[]): number {
  return Number(at(events[0]?.data, "carried") ?? 0);
}

export function createFollowing(start: Pick<Following, "run" | "types" | "document" | "report">) {
  return createStore<Following>((set) => ({
    ...start,
    ...startOf(start.run),
    dropped: false,
    selection: [],
    select: (selection) => set({ selection, step: undefined }),
    pickItem: (item) => set({ item, step: undefined }),
  }));
}

export const FollowingContext = createContext<StoreApi<Following> | null>(null);

export function useFollowingStore(): StoreApi<Following> {
  const store = use(FollowingContext);
  if (!store) throw new Error("useFollowing needs a FollowingContext");
  return store;
}

export function useFollowing<T>(slice: (following: Following) => T): T {
  return useStore(useFollowingStore(), slice);
}
