import { useState } from "react";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs what a click starts, and keeps whether it is under way and how it failed. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  function start(action: () => Promise<unknown>) {
    setState({ busy: true });
    action().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error: messageOf(error) }),
    );
  }
  return { ...state, start, dismiss: () => setState({ busy: false }) };
}
