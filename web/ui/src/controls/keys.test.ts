import { expect, test, vi } from "vitest";

vi.stubGlobal("navigator", { userAgent: "" });
const { chordOf } = await import("./keys");

test.each([
  [{ key: "S", code: "KeyS", ctrlKey: true }, "mod+s"],
  [{ key: "ы", code: "KeyS", metaKey: true }, "mod+s"],
  [{ key: "o", code: "KeyS" }, "o"],
  [{}, ""],
])("%j is the chord %j", (event, chord) => {
  expect(chordOf(event as KeyboardEvent)).toBe(chord);
});
