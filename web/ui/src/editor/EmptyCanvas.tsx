import { Plus } from "lucide-react";
import { TypeIcon } from "../canvas/TypeIcon";
import { mod } from "../controls/keys";
import { useDraft } from "./draft";

export function EmptyCanvas({ open }: { open: () => void }) {
  const types = useDraft((draft) => draft.types);
  const steps = [
    types.find(({ blank }) => blank.outline.entry),
    types.find(({ blank }) => blank.outline.takes_tools),
    types.find(({ group }) => group === "output"),
  ];
  return (
    <div className="canvas-empty">
      <div className="sketch" aria-hidden>
        {steps.map((type, i) => (
          <TypeIcon key={i} type={type} />
        ))}
      </div>
      <h2>An empty canvas</h2>
      <p>Start with an input, where each run begins. Then add an agent, its tools and an output.</p>
      <button className="primary" onClick={open}>
        <Plus /> Add the first node
      </button>
      <p className="help">
        Or press <kbd>{mod}</kbd> <kbd>K</kbd>, or paste nodes from another graph.
      </p>
    </div>
  );
}
