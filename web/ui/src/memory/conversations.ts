import type { Remembered } from "../api/contract";

/** One run's part in a conversation. */
export interface Turn {
  run: string;
  at: string;
  /** In the order that they were said. */
  pieces: Remembered[];
  interrupted: boolean;
}

export interface Conversation {
  key: string;
  name: string;
  user: string | undefined;
  /** Oldest first. */
  turns: Turn[];
}

/** Groups pieces that come newest first. The conversation that was last spoken in comes first. */
export function conversationsOf(pieces: readonly Remembered[]): Conversation[] {
  const found = new Map<string, Conversation>();
  for (const piece of pieces) {
    const { user, conversation: name = "", run = "", created_at, speech } = piece;
    const key = [user ?? "", name].map(encodeURIComponent).join("/");
    const conversation = found.get(key) ?? { key, name, user, turns: [] };
    found.set(key, conversation);
    const known = conversation.turns.find((turn) => turn.run === run);
    const turn = known ?? { run, at: created_at, pieces: [], interrupted: false };
    if (!known) conversation.turns.unshift(turn);
    turn.pieces.unshift(piece);
    turn.at = created_at;
    turn.interrupted ||= speech?.role === "assistant" && speech.failed === true;
  }
  // A turn that waited for a person ends after later ones, but keeps its place.
  for (const { turns } of found.values()) turns.sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return [...found.values()];
}
