import { useEffect, useEffectEvent, useRef, useState } from "react";
import { messageOf } from "./useAction";

/** Loads a value, and again after each pause that pauseMs asks for. A value given to set wins over a load under way. */
export function useLoaded<T>(load: () => Promise<T>, pauseMs?: (value: T) => number | undefined) {
  const [state, setState] = useState<{ value?: T; error?: string }>({});
  const turn = useRef(0);
  const reload = useEffectEvent(() => {
    const mine = ++turn.current;
    load().then(
      (value) => mine === turn.current && setState({ value }),
      (error: unknown) => mine === turn.current && setState(({ value }) => ({ value, error: messageOf(error) })),
    );
  });
  useEffect(() => reload(), []);

  const pause = state.value === undefined ? undefined : pauseMs?.(state.value);
  useEffect(() => {
    if (pause === undefined) return;
    const timer = setTimeout(reload, pause);
    return () => clearTimeout(timer);
  }, [pause, state]);

  function set(value: T) {
    turn.current++;
    setState({ value });
  }
  return { ...state, set };
}
