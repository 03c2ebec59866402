import { useState } from "react";
import { isList, isObject } from "../json";
import { entryCodec, spelledEntryCodec, textCodec } from "./codecs";
import { DataRows, unplacedIn } from "./DataRows";
import { ExpressionField } from "./ExpressionField";
import { Many } from "./Frames";
import { AddButton } from "./RowButtons";
import { isUnset, type Setting } from "./setting";

/** Any data. An object or a list is shown as rows, unless the user asks for JSON or is typing it. */
export function ValueField(setting: Setting) {
  const { label, form, value, set } = setting;
  const [typing, setTyping] = useState(false);
  const hasRows = isObject(value) || isList(value);
  const toggle = (
    <button
      className="link"
      aria-label={`Edit as ${typing ? "fields" : "JSON"}: ${label}`}
      onClick={() => setTyping(!typing)}
    >
      Edit as {typing ? "fields" : "JSON"}
    </button>
  );
  function begin() {
    setTyping(false);
    set({ name: "" });
  }
  const adder = isUnset(value) && form["x-suggest"] === "fields" && (
    <AddButton label={`Add a field to ${label}`} add={begin}>
      Add a field
    </AddButton>
  );
  return (
    <div className="setting">
      {hasRows && !typing ? (
        <Many setting={{ ...setting, problems: unplacedIn(setting) }} corner={toggle}>
          <DataRows
            {...setting}
            set={(next) => set(Object.keys(next).length > 0 ? next : undefined)}
            codec={entryCodec}
            nests
          />
        </Many>
      ) : (
        <ExpressionField
          {...setting}
          syntax="value"
          corner={hasRows ? toggle : adder}
          set={(next) => {
            setTyping(true);
            set(next);
          }}
        />
      )}
    </div>
  );
}

/** An object whose keys are the author's, such as headers. */
export function MapField(setting: Setting) {
  const { form, value, set } = setting;
  return (
    <Many setting={{ ...setting, problems: unplacedIn(setting) }}>
      <DataRows
        {...setting}
        value={isObject(value) ? value : {}}
        set={(next) => set(Object.keys(next).length > 0 ? next : undefined)}
        codec={form.additionalProperties?.type === "string" ? textCodec : spelledEntryCodec}
      />
    </Many>
  );
}
