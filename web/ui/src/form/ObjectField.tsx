import { X } from "lucide-react";
import { Help } from "../controls/Help";
import { ProblemLines } from "../controls/ProblemLines";
import { asText, at, isObject, own, withKey } from "../json";
import { NextTimes } from "../ways/NextTimes";
import { Field } from "./Field";
import { Fold } from "./Fold";
import { isUnset, labelOf, spelledOut, within, type Setting } from "./setting";

/**
 * The settings inside an object, in the form's order, then any that the form does not know, which
 * can be emptied like the rest. An object with nothing left in it is unset. A body is edited on the canvas.
 */
export function partsOf({ path, form, value, set, problems }: Setting) {
  const keys = new Set([...(form["x-order"] ?? []), ...Object.keys(isObject(value) ? value : {})]);
  const shown = [...keys].filter((key) => own(form.properties, key)?.["x-kind"] !== "body");
  const parts = shown.map((key): Setting => {
    const known = own(form.properties, key);
    const inner = path ? `${path}.${key}` : key;
    return {
      label: known ? labelOf(key) : key,
      path: inner,
      form: known ?? { description: "Empty this field to remove it." },
      required: form.required?.includes(key),
      value: at(value, key),
      problems: problems.filter((problem) => within(problem, inner)),
      set(next) {
        const object = withKey(value, key, next);
        set(Object.keys(object).length > 0 ? object : undefined);
      },
    };
  });
  return { parts, unplaced: problems.filter((problem) => !parts.some((part) => within(problem, part.path))) };
}

export function isNotable({ value, problems }: Setting): boolean {
  return !isUnset(value) || problems.length > 0;
}

export function Fields({ parts }: { parts: readonly Setting[] }) {
  return parts.map((part) => <Field key={part.path} {...part} />);
}

export function ObjectParts(setting: Setting) {
  const { parts, unplaced } = partsOf(setting);
  return (
    <>
      <ProblemLines problems={unplaced} />
      <Fields parts={parts} />
    </>
  );
}

/** An object may mean something by being there at all, as a webhook does, so it can be taken away whole. */
export function ObjectField(setting: Setting) {
  const { label, form, value, set } = setting;
  const object = spelledOut({ ...setting, set: (next) => set(isUnset(next) ? undefined : next) });
  const cron = own(form.properties, "cron") && asText(at(object.value, "cron"));
  return (
    <Fold title={label} notable={isNotable(setting)}>
      {form.description && (
        <p className="help">
          <Help text={form.description} />
        </p>
      )}
      <ObjectParts {...object} />
      {cron && <NextTimes cron={cron} timezone={asText(at(object.value, "timezone")) || undefined} />}
      {!isUnset(value) && (
        <button className="small" onClick={() => set(undefined)}>
          <X /> Remove {label.toLowerCase()}
        </button>
      )}
    </Fold>
  );
}
