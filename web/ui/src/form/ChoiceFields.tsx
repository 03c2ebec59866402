import { Segments } from "../controls/Segments";
import { asText, isList } from "../json";
import { Many, One } from "./Frames";
import { defaultOf, isUnset, titleOf, type Setting } from "./setting";

const states = [
  [undefined, "Auto"],
  [true, "On"],
  [false, "Off"],
] as const;

/** A boolean whose unset state is a third choice. */
export function AutoField(setting: Setting) {
  const { form, value, set } = setting;
  const chosen = isUnset(value) ? undefined : value;
  return (
    <One setting={setting} extra={isUnset(value) && defaultOf(form) && `Auto: ${defaultOf(form) ?? ""}.`}>
      {(control) => (
        <Segments {...control} aria-labelledby={`${control.id}-label`} options={states} value={chosen} set={set} />
      )}
    </One>
  );
}

/** Back at its default, it is unset. */
export function CheckField(setting: Setting) {
  const { form, value, set } = setting;
  const byDefault = form.default === true;
  return (
    <One setting={setting} inline>
      {(control) => (
        <input
          {...control}
          type="checkbox"
          checked={isUnset(value) ? byDefault : value === true}
          onChange={({ target: { checked } }) => set(checked === byDefault ? undefined : checked)}
        />
      )}
    </One>
  );
}

export function SelectField(setting: Setting) {
  const { form, value, set } = setting;
  const chosen = asText(value);
  const options = new Set([...(form.enum ?? []), chosen].filter(Boolean));
  const fallback = defaultOf(form);
  return (
    <One setting={setting}>
      {(control) => (
        <select {...control} value={chosen} onChange={(event) => set(event.target.value || undefined)}>
          <option value="">{fallback === undefined ? "Choose…" : `${fallback} (default)`}</option>
          {[...options].map((option) => (
            <option key={option} value={option}>
              {titleOf(form, option)}
            </option>
          ))}
        </select>
      )}
    </One>
  );
}

/** A list of fixed choices. One written alone, or one that is not among them, shows as ticked. */
export function SeveralField(setting: Setting) {
  const { form, value, set } = setting;
  const chosen = isList(value) ? value : isUnset(value) ? [] : [value];
  const names = chosen.map(asText);
  function toggle(option: string, on: boolean) {
    const next = on ? [...chosen, option] : chosen.filter((other) => asText(other) !== option);
    set(next.length > 0 ? next : undefined);
  }
  return (
    <Many setting={setting}>
      <div className="several">
        {[...new Set([...(form.items?.enum ?? []), ...names])].map((option) => (
          <label key={option} className="check">
            <input
              type="checkbox"
              checked={names.includes(option)}
              onChange={({ target }) => toggle(option, target.checked)}
            />
            {titleOf(form.items ?? {}, option)}
          </label>
        ))}
      </div>
    </Many>
  );
}
