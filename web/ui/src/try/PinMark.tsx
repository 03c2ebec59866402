import { Pin } from "lucide-react";
import { use } from "react";
import { SceneContext, useScene } from "../canvas/scene";
import { DraftContext } from "../editor/draft";
import { own } from "../json";
import { useTrial } from "./useTrial";

/** On a card: in the editor, that the node has a pin, and on a run's page, that it had one. */
export function PinMark({ path }: { path: string }) {
  // A run whose graph is not stored has no draft.
  const editing = use(SceneContext) === use(DraftContext);
  const had = useScene(({ run }) => run?.trial?.pinned.includes(path));
  return editing ? <DraftMark path={path} /> : had && <Mark />;
}

function DraftMark({ path }: { path: string }) {
  return useTrial(({ pins }) => own(pins, path) !== undefined) && <Mark />;
}

function Mark() {
  return (
    <span
      className="pin-mark tool"
      role="img"
      aria-label="Pinned"
      title="Pinned: a result stands in for this node in test runs"
    >
      <Pin />
    </span>
  );
}
