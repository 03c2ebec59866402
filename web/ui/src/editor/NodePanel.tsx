import { Trash2 } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { TypeIcon } from "../canvas/TypeIcon";
import { Help } from "../controls/Help";
import { Labelled, LabelledInput } from "../controls/Labelled";
import { NameInput } from "../controls/NameInput";
import type { Member } from "../document/bodies";
import { idRefusal, remove, setOnNode } from "../document/edits";
import { DataPane } from "../form/data/DataPane";
import { LookoutContext, useLookoutAt } from "../form/data/lookout";
import { SettingsForm } from "../form/SettingsForm";
import { asText, at, own } from "../json";
import { useMay } from "../team/role";
import { NodeTry } from "../try/NodeTry";
import { useDraft, useDraftStore } from "./draft";
import { ImportRequest, makesRequests } from "./ImportRequest";

export function NodePanel({ node }: { node: Member }) {
  const builds = useMay("builder");
  return (
    <LookoutContext value={useLookoutAt(builds ? node.path : undefined)}>
      <div className="node-panel">
        <div className="node-settings" tabIndex={builds ? undefined : 0}>
          <fieldset disabled={!builds}>
            <NodeSettings node={node} />
          </fieldset>
        </div>
        {builds && (
          <DataPane>
            <NodeTry node={node} />
          </DataPane>
        )}
      </div>
    </LookoutContext>
  );
}

function NodeSettings({ node: { path, id, frame, type: typeName, written } }: { node: Member }) {
  const store = useDraftStore();
  const type = useDraft((draft) => draft.types.find(({ name }) => name === typeName));
  const outline = useDraft((draft) => own(draft.report.nodes, path));
  const problems = useDraft(useShallow((draft) => draft.report.problems.filter((problem) => problem.node === path)));
  const { edit, rename, types } = store.getState();
  const settings = at(written, "settings");
  const setSettings = (next: unknown) => edit((document) => setOnNode(document, path, "settings", next));
  return (
    <>
      <div className="section stack">
        <header className="panel-title">
          <TypeIcon type={type} />
          <h2>{type?.title ?? "Unknown type"}</h2>
          <button
            className="icon"
            aria-label="Delete node"
            title={frame ? "Delete node, and all in its frame" : "Delete node"}
            onClick={() => edit((d) => remove(d, [path]))}
          >
            <Trash2 />
          </button>
        </header>
        {type && (
          <p className="help">
            <Help text={type.help} />
          </p>
        )}
        <div className="columns">
          <Labelled label="Node id">
            {(control) => (
              <NameInput
                {...control}
                value={id}
                refusal={(name) => idRefusal(store.getState().document, name, types)}
                rename={(name) => rename(path, name)}
              />
            )}
          </Labelled>
          <LabelledInput
            label="Label"
            placeholder="Optional"
            value={asText(at(written, "label"))}
            set={(label) => edit((document) => setOnNode(document, path, "label", label || undefined))}
          />
        </div>
        {type && makesRequests(type.form) && <ImportRequest settings={settings} set={setSettings} />}
      </div>
      <SettingsForm
        label="Settings"
        path=""
        form={type?.form ?? {}}
        outline={outline}
        value={settings}
        set={setSettings}
        problems={problems}
      />
    </>
  );
}
