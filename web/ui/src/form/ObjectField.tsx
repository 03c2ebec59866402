import { X } from "lucide-react";
import { ProblemLines } from "../controls/ProblemLines";
import { asText, at, own } from "../json";
import { NextTimes } from "../ways/NextTimes";
import { Fields, FoldedFields } from "./Fields";
import { Fold } from "./Fold";
import { Explanation } from "./Frames";
import { usedAs, useParts } from "./parts";
import { atField, isUnset, spelledOut, type Setting } from "./setting";

export function ObjectParts(setting: Setting) {
  const { parts, unplaced } = useParts(setting);
  const rare = usedAs(parts, "rare");
  return (
    <>
      <Fields parts={parts.filter((part) => !rare.includes(part))} of={setting} />
      <ProblemLines problems={atField({ ...setting, problems: unplaced })} />
      <FoldedFields title="More" parts={rare} of={setting} />
    </>
  );
}

/** An object may mean something by being there at all, as a webhook does, so it can be taken away whole. */
export function ObjectField(setting: Setting) {
  const { label, form, value, set } = setting;
  const object = spelledOut({ ...setting, set: (next) => set(isUnset(next) ? undefined : next) });
  const cron = own(form.properties, "cron") && asText(at(object.value, "cron"));
  return (
    <Fold title={label} holds={[setting]} note={isUnset(value) ? form["x-unset"] : undefined}>
      {form.description && (
        <p className="help">
          <Explanation form={form} withDefault={false} />
        </p>
      )}
      <ObjectParts {...object} />
      {cron && <NextTimes cron={cron} timezone={asText(at(object.value, "timezone")) || undefined} />}
      {!isUnset(value) && (
        <button className="small" aria-label={`Remove ${label.toLowerCase()}`} onClick={() => set(undefined)}>
          <X /> Remove
        </button>
      )}
    </Fold>
  );
}
