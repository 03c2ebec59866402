import { Plus, X } from "lucide-react";
import type { Form } from "../api/contract";
import { Help } from "../controls/Help";
import { NameInput } from "../controls/NameInput";
import { ProblemLines } from "../controls/ProblemLines";
import { isObject, renameKey, withKey } from "../json";
import { codecOf } from "./codecs";
import type { Setting } from "./setting";
import { useTypedText } from "./TextField";

/** An object whose keys are the author's, such as headers. */
export function MapField({ label, form, value, set, problems }: Setting) {
  const map = isObject(value) ? value : {};
  const keys = Object.keys(map);
  const refusal = (name: string) =>
    !name ? "Give it a name." : keys.includes(name) ? `${name} is here already.` : undefined;
  function add() {
    let name = "name";
    for (let n = 2; keys.includes(name); n++) name = `name${n}`;
    set(withKey(map, name, ""));
  }
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      {form.description && (
        <p className="help">
          <Help text={form.description} />
        </p>
      )}
      {keys.map((key, i) => (
        <div key={i} className="pair">
          <NameInput
            aria-label={`Name ${i + 1}`}
            value={key}
            refusal={refusal}
            rename={(to) => set(renameKey(map, key, to))}
          />
          <Entry
            label={`Value ${i + 1}`}
            form={form.additionalProperties ?? {}}
            value={map[key]}
            set={(next) => set(withKey(map, key, next ?? ""))}
          />
          <button
            className="icon"
            aria-label={`Remove ${key}`}
            onClick={() => set(keys.length > 1 ? withKey(map, key, undefined) : undefined)}
          >
            <X />
          </button>
        </div>
      ))}
      <ProblemLines problems={problems} />
      <button className="small" aria-label={`Add to ${label}`} onClick={add}>
        <Plus /> Add
      </button>
    </fieldset>
  );
}

function Entry({ label, form, value, set }: { label: string; form: Form; value: unknown; set: Setting["set"] }) {
  const text = useTypedText(codecOf(form), value === "" ? undefined : value, set);
  return <textarea aria-label={label} className="code" spellCheck={false} {...text} />;
}
