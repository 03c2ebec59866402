import type { KeyboardEvent } from "react";

/** Whether the key belongs to an input method. Safari ends the composition first, and marks the key with 229. */
export function isComposing({ nativeEvent }: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Safari gives no other sign.
  return nativeEvent.isComposing || nativeEvent.keyCode === 229;
}
