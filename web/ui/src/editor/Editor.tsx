import { ReactFlowProvider } from "@xyflow/react";
import { Canvas } from "../canvas/Canvas";
import { SceneContext } from "../canvas/scene";
import { nodesOf } from "../document/document";
import { useDraft, useDraftStore } from "./draft";
import { GraphPanel } from "./GraphPanel";
import { NodePanel } from "./NodePanel";
import { Palette } from "./Palette";
import { SelectionPanel } from "./SelectionPanel";

export function Editor() {
  const edit = useDraft((draft) => draft.edit);
  const checking = useDraft((draft) => draft.checked !== draft.document);
  return (
    <SceneContext value={useDraftStore()}>
      <main className="split" aria-busy={checking}>
        <ReactFlowProvider>
          <Canvas edit={edit}>
            <Palette />
          </Canvas>
        </ReactFlowProvider>
        <Inspector />
      </main>
    </SceneContext>
  );
}

function Inspector() {
  const selection = useDraft((draft) => draft.selection);
  const selections = useDraft((draft) => draft.selections);
  const node = useDraft(({ selection: [id, other], document }) =>
    id !== undefined && other === undefined && Object.hasOwn(nodesOf(document), id) ? id : undefined,
  );
  return (
    <aside key={selections} className="panel nokey" aria-label="Inspector">
      {node !== undefined ? <NodePanel id={node} /> : selection.length > 0 ? <SelectionPanel /> : <GraphPanel />}
    </aside>
  );
}
