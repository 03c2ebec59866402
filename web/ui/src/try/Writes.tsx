import { Eye, Send } from "lucide-react";
import { Segments } from "../controls/Segments";
import { useDraft } from "../editor/draft";
import { useTrial, useTrialStore } from "./useTrial";

const choices = [
  ["preview", "Preview writes", "info"],
  ["real", "Send for real", "warn"],
] as const;

export function WritesChoice() {
  const trial = useTrialStore();
  const writes = useTrial(({ writes }) => writes);
  // A real turn would not recall the previewed ones above it, so the chat starts anew.
  const choose = (next: typeof writes) => trial.setState({ writes: next, chat: undefined });
  return <Segments aria-label="Writes" options={choices} value={writes} set={choose} />;
}

/** Says plainly what the next test run does to the outside. */
export function WritesNote() {
  const real = useTrial(({ writes }) => writes === "real");
  const writers = useDraft(({ report }) =>
    [...new Set(report.channels.flatMap(({ owner, fallback }) => (fallback ? [owner, fallback] : [owner])))].join(", "),
  );
  return (
    <p className={real ? "writes-note warn" : "writes-note info"} role="status" aria-label="What is real">
      {real ? <Send /> : <Eye />}
      {real ? (
        <span>
          <b>The next run is real.</b>{" "}
          {writers ? `Its writes are sent: ${writers}.` : "The graph has no writes to send."}
        </span>
      ) : (
        <span>
          <b>The next run sends no writes,</b> and leaves memory as it is. Model calls and reads are real.
        </span>
      )}
    </p>
  );
}
