import { Help } from "../controls/Help";
import { Labelled } from "../controls/Labelled";
import { ProblemLines } from "../controls/ProblemLines";
import { asText, isList } from "../json";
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
    <Labelled label={label} help={form.description && <Help text={form.description} />} problems={problems}>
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
    <Labelled label={label} help={form.description && <Help text={form.description} />} problems={problems} inline>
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
    <Labelled
      label={label}
      help={form.description && <Help text={form.description} />}
      required={required}
      problems={problems}
    >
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

/** A list of fixed choices. One written alone, or one that is not among them, shows as ticked. */
export function SeveralField({ label, form, value, set, problems }: Setting) {
  const chosen = isList(value) ? value : isUnset(value) ? [] : [value];
  const names = chosen.map(asText);
  function toggle(option: string, on: boolean) {
    const next = on ? [...chosen, option] : chosen.filter((other) => asText(other) !== option);
    set(next.length > 0 ? next : undefined);
  }
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="several">
        {[...new Set([...(form.items?.enum ?? []), ...names])].map((option) => (
          <label key={option} className="check">
            <input
              type="checkbox"
              checked={names.includes(option)}
              onChange={({ target }) => toggle(option, target.checked)}
            />
            {option}
          </label>
        ))}
      </div>
      <ProblemLines problems={problems} />
      {form.description && (
        <p className="help">
          <Help text={form.description} />
        </p>
      )}
    </fieldset>
  );
}
