import { useState, type ChangeEvent } from "react";
import { same } from "../json";
import type { Codec } from "./codecs";

/**
 * Binds a text control to a value. What was typed stays exactly as typed for as long as it means
 * that value, so nothing is reformatted under the caret or in the middle of a composition.
 */
export function useTypedText(codec: Codec, value: unknown, set: (value: unknown) => void) {
  const [typed, setTyped] = useState<{ text: string; value: unknown }>();
  return {
    value: typed && same(typed.value, value) ? typed.text : codec.show(value),
    onChange({ target: { value: text } }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) {
      const read = codec.read(text);
      setTyped({ text, value: read });
      set(read);
    },
  };
}
