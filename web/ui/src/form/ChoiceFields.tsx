import { Labelled } from "../controls/Labelled";
import { asText } from "../json";
import { isUnset, type Setting } from "./setting";

const states = [
  ["Auto", undefined],
  ["On", true],
  ["Off", false],
] as const;

/** A boolean whose unset state is a third choice. */
export function AutoField({ label, form, value, set, problems }: Setting) {
  const chosen = isUnset(value) ? undefined : value;
  return (
    <Labelled label={label} help={form.description} problems={problems}>
      {(control) => (
        <div {...control} className="segments" role="radiogroup" aria-labelledby={`${control.id}-label`}>
          {states.map(([name, state]) => (
            <label key={name}>
              <input type="radio" name={control.id} checked={chosen === state} onChange={() => set(state)} />
              {name}
            </label>
          ))}
        </div>
      )}
    </Labelled>
  );
}

/** Back at its default, it is unset. */
export function CheckField({ label, form, value, set, problems }: Setting) {
  const byDefault = form.default === true;
  return (
    <Labelled label={label} help={form.description} problems={problems} inline>
      {(control) => (
        <input
          {...control}
          type="checkbox"
          checked={isUnset(value) ? byDefault : value === true}
          onChange={({ target: { checked } }) => set(checked === byDefault ? undefined : checked)}
        />
      )}
    </Labelled>
  );
}

export function SelectField({ label, form, required, value, set, problems }: Setting) {
  const chosen = asText(value);
  const options = new Set([...(form.enum ?? []), chosen].filter(Boolean));
  return (
    <Labelled label={label} help={form.description} required={required} problems={problems}>
      {(control) => (
        <select {...control} value={chosen} onChange={(event) => set(event.target.value || undefined)}>
          <option value="">{form.default === undefined ? "Not set" : `Default (${asText(form.default)})`}</option>
          {[...options].map((option) => (
            <option key={option}>{option}</option>
          ))}
        </select>
      )}
    </Labelled>
  );
}
