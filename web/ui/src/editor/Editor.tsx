import { ReactFlowProvider } from "@xyflow/react";
import { Canvas } from "../canvas/Canvas";
import { SceneContext } from "../canvas/scene";
import { MarksContext } from "../cases/marks";
import { useMarks } from "../cases/tested";
import { contentsOf } from "../document/bodies";
import { useDraft, useDraftStore } from "./draft";
import { GraphPanel } from "./GraphPanel";
import { NodePanel } from "./NodePanel";
import { Palette } from "./Palette";
import { SelectionPanel } from "./SelectionPanel";
import { useAdding } from "./useAdding";

export function Editor() {
  const checking = useDraft((draft) => draft.checked !== draft.document);
  return (
    <SceneContext value={useDraftStore()}>
      <main className="split" aria-busy={checking}>
        <ReactFlowProvider>
          <Board />
        </ReactFlowProvider>
        <Inspector />
      </main>
    </SceneContext>
  );
}

function Board() {
  const edit = useDraft((draft) => draft.edit);
  const add = useAdding();
  return (
    <MarksContext value={useMarks({ coverage: false })}>
      <Canvas edit={edit} add={add}>
        <Palette />
      </Canvas>
    </MarksContext>
  );
}

function Inspector() {
  const selection = useDraft((draft) => draft.selection);
  const selections = useDraft((draft) => draft.selections);
  const node = useDraft((draft) => {
    const [path, other] = draft.selection;
    return path !== undefined && other === undefined ? contentsOf(draft).nodes.get(path) : undefined;
  });
  return (
    <aside key={selections} className="panel nokey" aria-label="Inspector">
      {node !== undefined ? <NodePanel node={node} /> : selection.length > 0 ? <SelectionPanel /> : <GraphPanel />}
    </aside>
  );
}
