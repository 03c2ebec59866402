import { useEffect, useEffectEvent, useState } from "react";
import { messageOf } from "../../controls/useAction";

const pauseMs = 200;

/** Reads a value, and again when the key has changed and the typing has paused. Until then it is `stale`. */
export function usePreview<T>(key: string, read: () => Promise<T>) {
  const [answer, setAnswer] = useState<{ key?: string; value?: T; error?: string }>({});
  const latest = useEffectEvent(read);
  const pause = useEffectEvent(() => (answer.key === undefined ? 0 : pauseMs));
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(() => {
      latest().then(
        (value) => wanted && setAnswer({ key, value }),
        (error: unknown) => wanted && setAnswer(({ value }) => ({ key, value, error: messageOf(error) })),
      );
    }, pause());
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return { ...answer, stale: answer.key !== key };
}
