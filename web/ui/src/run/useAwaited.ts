import { useEffect, useState } from "react";
import { api, body } from "../api/client";

const refreshMs = 15_000;

/** What a waiting run waits for, which a list of runs does not say: a person, or else a time. */
export function useAwaited(id: string, waiting: boolean) {
  const [awaited, setAwaited] = useState<{ person: boolean; until: string | undefined }>();
  useEffect(() => {
    if (!waiting) return;
    function read() {
      if (document.hidden) return;
      body(api.GET("/runs/{id}", { params: { path: { id } } })).then(
        ({ pending, wakes_at }) => setAwaited({ person: pending.length > 0, until: wakes_at }),
        () => setAwaited(undefined),
      );
    }
    read();
    const timer = setInterval(read, refreshMs);
    return () => clearInterval(timer);
  }, [id, waiting]);
  return waiting ? awaited : undefined;
}
