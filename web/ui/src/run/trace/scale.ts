import type { Rest } from "./spans";

/** The share of the timeline that one rest may take, and that all may. A day's wait must not flatten a second's work. */
const oneRest = 0.12;
const allRests = 0.3;

export interface Scale {
  /** Where a time is on the timeline, from 0 to 1. */
  place: (time: number) => number;
  /** The rests that are drawn shorter than they were. */
  folds: readonly Required<Rest>[];
}

export function scaleOf(start: number, end: number, rests: readonly Rest[]): Scale {
  const all = rests.map(({ from, to = end }) => ({ from, to: Math.max(from, to) }));
  const work = Math.max(
    1,
    all.reduce((left, { from, to }) => left - (to - from), end - start),
  );
  const share = Math.min(oneRest, allRests / all.length);
  const longest = (work * share) / (1 - share * all.length);
  const folds = all.filter(({ from, to }) => to - from > longest);
  function drawn(time: number): number {
    let length = time - start;
    for (const { from, to } of folds) {
      if (time <= from) break;
      length -= (Math.min(time, to) - from) * (1 - longest / (to - from));
    }
    return length;
  }
  const whole = drawn(end) || 1;
  return { folds, place: (time) => Math.min(1, Math.max(0, drawn(time) / whole)) };
}

/** Round lengths of time from the start, each with room for its label, and none within a fold. */
export function ticksOf(start: number, end: number, { place, folds }: Scale, room: number): number[] {
  const stop = folds[0]?.from ?? end;
  const steps = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 3e4, 6e4, 12e4, 3e5, 6e5, 18e5, 36e5];
  const step = steps.find((ms) => start + ms <= stop && place(start + ms) >= room);
  const ticks = [0];
  for (let ms = step ?? Infinity; start + ms <= stop && place(start + ms) <= 1 - 2 * room; ms += step ?? 0) {
    ticks.push(ms);
  }
  return ticks;
}
