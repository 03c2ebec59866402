import { Plus } from "lucide-react";
import { useNavigate } from "react-router";
import { graphAddress } from "../addresses";
import { setOnNode } from "../document/edits";
import { useDraft, useDraftStore } from "../editor/draft";
import { withKey } from "../json";
import { entryOf, entrySettings } from "./entry";

const first = {
  webhook: () => ({ signature: "none" }),
  schedule: () => ({ cron: "0 9 * * *", timezone: Intl.DateTimeFormat().resolvedOptions().timeZone }),
};

/** Gives the draft's input node a trigger, and opens that node's settings. */
export function AddTrigger({ trigger, close }: { trigger: keyof typeof first; close: () => void }) {
  const store = useDraftStore();
  const navigate = useNavigate();
  const entry = useDraft(entryOf);
  if (entry === undefined) return <p className="help">Add an input node first: a {trigger} is one of its settings.</p>;
  function add(id: string) {
    const draft = store.getState();
    const settings = withKey(entrySettings(draft), trigger, first[trigger]());
    draft.edit((document) => setOnNode(document, id, "settings", settings));
    draft.select([id]);
    close();
    void navigate(graphAddress(draft.stored.name));
  }
  return (
    <div>
      <button onClick={() => add(entry)}>
        <Plus /> Add a {trigger}
      </button>
    </div>
  );
}
