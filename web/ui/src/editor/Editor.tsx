import { ReactFlowProvider } from "@xyflow/react";
import { SceneContext } from "../canvas/scene";
import { MarksContext } from "../cases/marks";
import { useMarks } from "../cases/tested";
import { contentsOf } from "../document/bodies";
import { TryPane } from "../try/TryPane";
import { useDraft, useDraftStore } from "./draft";
import { EditableCanvas } from "./EditableCanvas";
import { NodeFixes } from "./Fixes";
import { GraphPanel } from "./GraphPanel";
import { NodePanel } from "./NodePanel";
import { SelectionPanel } from "./SelectionPanel";

export function Editor() {
  const checking = useDraft((draft) => draft.checked !== draft.document);
  return (
    <SceneContext value={useDraftStore()}>
      <main className="split" aria-busy={checking}>
        <ReactFlowProvider>
          <div className="board">
            <Board />
            <TryPane />
          </div>
        </ReactFlowProvider>
        <Inspector />
      </main>
    </SceneContext>
  );
}

function Board() {
  return (
    <MarksContext value={useMarks({ coverage: false })}>
      <EditableCanvas />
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
      {node && <NodeFixes path={node.path} />}
      {node !== undefined ? <NodePanel node={node} /> : selection.length > 0 ? <SelectionPanel /> : <GraphPanel />}
    </aside>
  );
}
