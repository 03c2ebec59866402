import { useState } from "react";
import { same } from "../../json";
import { CodeBox } from "../code/CodeBox";
import { jsonCodec } from "../codecs";
import { Many } from "../Frames";
import { isUnset, type Setting } from "../setting";
import { kindOf, unshown } from "./edits";
import { Properties, Unshown } from "./Properties";

const empty = { type: "object", properties: {} };

/** A JSON Schema, as a row for each field. One that is not a plain object's is shown as JSON. */
export function SchemaField(setting: Setting) {
  const { label, value, set, problems } = setting;
  const [typing, setTyping] = useState(false);
  const simple = isUnset(value) || kindOf(value) === "object";
  const toggle = simple && (
    <button
      className="link"
      aria-label={`Edit as ${typing ? "fields" : "JSON"}: ${label}`}
      onClick={() => setTyping(!typing)}
    >
      Edit as {typing ? "fields" : "JSON"}
    </button>
  );
  return (
    <Many setting={setting} corner={toggle}>
      {simple && !typing ? (
        <>
          <Properties
            label={label}
            schema={isUnset(value) ? empty : value}
            set={(next) => set(same(empty, next) ? undefined : next)}
          />
          <Unshown keywords={unshown(value, false)} />
        </>
      ) : (
        <CodeBox
          label={label}
          syntax="json"
          codec={jsonCodec}
          placeholder='{"type": "object", …}'
          aria-invalid={problems.some((problem) => !problem.warning)}
          value={value}
          set={(next) => {
            setTyping(true);
            set(next);
          }}
        />
      )}
    </Many>
  );
}
