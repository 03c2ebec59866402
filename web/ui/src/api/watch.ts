import { parseJson } from "../json";
import { prefix } from "./client";
import type { Update } from "./contract";

export interface Viewer {
  update(update: Update): void;
  /** The socket broke. Provisional events are void, and the next update follows the last committed event. */
  dropped(): void;
}

const normalClosure = 1000;

/** Follows a run to its end, reconnecting as often as it takes. Returns a function that stops. */
export function watchRun(id: string, after: number, viewer: Viewer): () => void {
  let socket: WebSocket;
  let retry: ReturnType<typeof setTimeout> | undefined;
  let failures = 0;

  function open() {
    const origin = location.origin.replace(/^http/, "ws");
    socket = new WebSocket(`${origin}${prefix}/runs/${encodeURIComponent(id)}/watch?after=${after}`);
    socket.onmessage = (message: MessageEvent<string>) => {
      const update = parseJson(message.data) as Update;
      for (const event of update.events) after = event.seq ?? after;
      failures = 0;
      viewer.update(update);
    };
    socket.onclose = ({ code }) => {
      if (code === normalClosure) return;
      viewer.dropped();
      retry = setTimeout(open, Math.min(250 * 2 ** failures++, 5000));
    };
  }

  open();
  return () => {
    clearTimeout(retry);
    socket.onmessage = socket.onclose = null;
    socket.close();
  };
}
