import { useEffect, useEffectEvent } from "react";

/** Calls `poll` after each pause while the page is in view, and when it comes back into view or online. It must not reject. */
export function usePolling(poll: () => Promise<unknown>, pauseMs: number | undefined) {
  const latest = useEffectEvent(poll);
  useEffect(() => {
    if (pauseMs === undefined) return;
    let busy = false;
    function look() {
      if (busy || document.hidden) return;
      busy = true;
      void latest().finally(() => (busy = false));
    }
    const timer = setInterval(look, pauseMs);
    document.addEventListener("visibilitychange", look);
    addEventListener("online", look);
    return () => {
      clearInterval(timer);
      document.removeEventListener("visibilitychange", look);
      removeEventListener("online", look);
    };
  }, [pauseMs]);
}
