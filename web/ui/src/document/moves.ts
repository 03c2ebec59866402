import type { Contents, Member } from "./bodies";

/** By its old path, the new one of each node that an edit renamed, or took into or out of a frame. */
export function movesOf(before: Contents, after: Contents): Map<string, string> {
  const only = (here: Contents, there: Contents) =>
    [...here.nodes.values()].filter(({ path }) => !there.nodes.has(path));
  const [gone, come] = [new Set(only(before, after)), new Set(only(after, before))];
  const moves = new Map<string, string>();
  function pair(alike: (from: Member, to: Member) => boolean) {
    for (const from of gone) {
      const to = [...come].find((other) => other.type === from.type && alike(from, other));
      if (!to) continue;
      moves.set(from.path, to.path);
      gone.delete(from);
      come.delete(to);
    }
  }
  pair((from, to) => from.id === to.id);
  if (gone.size === 1 && come.size === 1) pair((from, to) => from.owner === to.owner);
  return moves;
}
