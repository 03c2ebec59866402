import { Trash2 } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { GroupIcon } from "../canvas/GroupIcon";
import { Labelled, LabelledInput } from "../controls/Labelled";
import { NameInput } from "../controls/NameInput";
import { typeOf } from "../document/document";
import { idRefusal, remove, setOnNode } from "../document/edits";
import { SettingsForm } from "../form/SettingsForm";
import { asText, at, own } from "../json";
import { useDraft, useDraftStore } from "./draft";

export function NodePanel({ id }: { id: string }) {
  const store = useDraftStore();
  const node = useDraft((draft) => at(draft.document, "nodes", id));
  const type = useDraft((draft) => draft.types.find(({ name }) => name === typeOf(draft.document, id)));
  const outline = useDraft((draft) => own(draft.report.nodes, id));
  const problems = useDraft(useShallow((draft) => draft.report.problems.filter((problem) => problem.node === id)));
  const { edit, rename } = store.getState();
  return (
    <>
      <div className="section stack">
        <header className="panel-title">
          <GroupIcon group={type?.group} entry={outline?.entry} />
          <h2>{type?.title ?? "Unknown type"}</h2>
          <button
            className="icon"
            aria-label="Delete node"
            title="Delete node"
            onClick={() => edit((d) => remove(d, [id]))}
          >
            <Trash2 />
          </button>
        </header>
        {type && <p className="help">{type.help}</p>}
        <div className="columns">
          <Labelled label="Node id">
            {(control) => (
              <NameInput
                {...control}
                value={id}
                refusal={(name) => idRefusal(store.getState().document, name)}
                rename={(name) => rename(id, name)}
              />
            )}
          </Labelled>
          <LabelledInput
            label="Label"
            placeholder="Optional"
            value={asText(at(node, "label"))}
            set={(label) => edit((document) => setOnNode(document, id, "label", label || undefined))}
          />
        </div>
      </div>
      <SettingsForm
        label="Settings"
        path=""
        form={type?.form ?? {}}
        outline={outline}
        value={at(node, "settings")}
        set={(settings) => edit((document) => setOnNode(document, id, "settings", settings))}
        problems={problems}
      />
    </>
  );
}
