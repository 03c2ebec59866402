import { Pin } from "lucide-react";
import { use } from "react";
import { SceneContext, useScene } from "../canvas/scene";
import { useDraftStore } from "../editor/draft";
import { own } from "../json";
import { useTrial } from "./trial";

/** On a card: in the editor, that the node has a pin, and on a run's page, that it had one. */
export function PinMark({ path }: { path: string }) {
  const editing = use(SceneContext) === useDraftStore();
  const has = useTrial(({ pins }) => own(pins, path) !== undefined);
  const had = useScene(({ run }) => run?.trial?.pinned.includes(path));
  if (!(editing ? has : had)) return null;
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
