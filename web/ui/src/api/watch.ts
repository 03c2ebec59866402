import { parseJson } from "../json";
import { prefix } from "./client";
import type { Update } from "./contract";

export interface Viewer {
  update(update: Update): void;
  /** The socket broke. Provisional events are void, and the next update follows the last committed event. */
  dropped(): void;
}

const normalClosure = 1000;

/** A run with many items sends updates faster than they can be drawn, so those of this long are given as one. */
const gatherMs = 80;

/** Follows a run to its end, reconnecting as often as it takes. Returns a function that stops. */
export function watchRun(id: string, after: number, viewer: Viewer): () => void {
  let socket: WebSocket;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;
  let gathered: Update[] = [];
  let gathering: ReturnType<typeof setTimeout> | undefined;

  function give() {
    const updates = gathered;
    gathered = [];
    if (updates.length === 0) return;
    viewer.update({ events: updates.flatMap(({ events }) => events), run: updates.findLast(({ run }) => run)?.run });
  }

  function open() {
    const origin = location.origin.replace(/^http/, "ws");
    socket = new WebSocket(`${origin}${prefix}/runs/${encodeURIComponent(id)}/watch?after=${after}`);
    socket.onmessage = (message: MessageEvent<string>) => {
      const update = parseJson(message.data) as Update;
      for (const event of update.events) after = event.seq ?? after;
      failures = 0;
      if (gathered.push(update) === 1) gathering = setTimeout(give, gatherMs);
    };
    socket.onclose = ({ code }) => {
      clearTimeout(gathering);
      give();
      if (code === normalClosure) return;
      viewer.dropped();
      retry = setTimeout(open, Math.min(250 * 2 ** failures++, 5000));
    };
  }

  open();
  return () => {
    clearTimeout(retry);
    clearTimeout(gathering);
    socket.onmessage = socket.onclose = null;
    socket.close();
  };
}
