import { useId, useState } from "react";
import { useDraft } from "../editor/draft";
import { ConnectionDialog } from "../pages/ConnectionDialog";
import { isForModel, kinds } from "../pages/connectionDraft";
import { useMay } from "../team/role";
import { isUnset, type Setting } from "./setting";
import { TextField } from "./TextField";

/** A model, or a connection's name. It suggests the connections there are, and can add one in place. */
export function ConnectionField(setting: Setting) {
  const connections = useDraft((draft) => draft.connections);
  const addConnection = useDraft((draft) => draft.addConnection);
  const [adding, setAdding] = useState(false);
  const list = useId();
  const forModel = setting.form["x-kind"] === "model";
  const wanted = kinds.find(({ type }) => type === setting.form["x-connection"])?.type;
  const suits = (type: string) => (wanted ? type === wanted : isForModel(type) === forModel);
  const suggestion = (name: string) => (forModel ? `${name}/` : name);
  const add = useMay("admin") && (
    <button type="button" className="link" onClick={() => setAdding(true)}>
      Add a connection
    </button>
  );
  return (
    <>
      <TextField {...setting} list={list} extra={add} />
      <datalist id={list}>
        {connections
          .filter(({ type }) => suits(type))
          .map(({ name }) => (
            <option key={name} value={suggestion(name)} />
          ))}
      </datalist>
      {adding && (
        <ConnectionDialog
          type={forModel ? "openai_compatible" : (wanted ?? "http")}
          taken={connections}
          close={() => setAdding(false)}
          saved={(connection) => {
            addConnection(connection);
            if (isUnset(setting.value)) setting.set(suggestion(connection.name));
          }}
        />
      )}
    </>
  );
}
