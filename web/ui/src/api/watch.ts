import { parseQuickly } from "../json";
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
/** The pages of a long journal are gathered for longer, since each would soon be drawn over. */
const catchUpMs = 500;

/** The server sends something every 15 s. A line that is silent for this long is dead, though it may never close. */
const silenceMs = 40_000;

/** Follows a run to its end, reconnecting as often as it takes. Returns a function that stops. */
export function watchRun(id: string, after: number, viewer: Viewer): () => void {
  let socket: WebSocket | undefined;
  /** With a socket, it gives that up. With none, it opens the next. */
  let timer: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;
  let catchingUp = false;
  let gathered: Update[] = [];
  let gathering: ReturnType<typeof setTimeout> | undefined;

  function give() {
    const updates = gathered;
    gathered = [];
    if (updates.length === 0) return;
    viewer.update({ events: updates.flatMap(({ events }) => events), run: updates.findLast(({ run }) => run)?.run });
  }

  function later(action: () => void, ms: number) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function hangUp() {
    clearTimeout(timer);
    clearTimeout(gathering);
    if (socket) socket.onmessage = socket.onclose = null;
    socket?.close();
    socket = undefined;
  }

  function drop() {
    hangUp();
    give();
    viewer.dropped();
    later(open, Math.min(250 * 2 ** failures++, 5000));
  }

  function open() {
    if (socket) return;
    const origin = location.origin.replace(/^http/, "ws");
    socket = new WebSocket(`${origin}${prefix}/runs/${encodeURIComponent(id)}/watch?after=${after}`);
    later(drop, silenceMs);
    socket.onmessage = (message: MessageEvent<string>) => {
      const update = parseQuickly(message.data) as Update;
      for (const event of update.events) after = event.seq ?? after;
      failures = 0;
      later(drop, silenceMs);
      const behind = !update.run && update.events[0]?.seq !== undefined;
      if (gathered.push(update) > 1 && behind === catchingUp) return;
      catchingUp = behind;
      clearTimeout(gathering);
      gathering = setTimeout(give, behind ? catchUpMs : gatherMs);
    };
    socket.onclose = ({ code }) => {
      if (code === normalClosure) {
        stop();
        give();
      } else drop();
    };
  }

  function stop() {
    hangUp();
    removeEventListener("offline", drop);
    removeEventListener("online", open);
  }

  addEventListener("offline", drop);
  addEventListener("online", open);
  open();
  return stop;
}
