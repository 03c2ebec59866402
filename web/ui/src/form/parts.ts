import { useState } from "react";
import type { Form } from "../api/contract";
import { asText, at, isObject, own, withKey } from "../json";
import { isNotable, isUnset, labelOf, within, type Setting } from "./setting";

export interface Part extends Setting {
  name: string;
  /** It has held a value or a problem since its form opened, so it stays in view even once it is emptied. */
  used: boolean;
}

/** Whether a property's x-if holds, in an object with this form and value. */
function matters({ "x-if": condition }: Form, { form, value }: Setting): boolean {
  const other = condition && own(form.properties, condition.setting);
  if (!other) return true;
  const written = at(value, condition.setting);
  const held = isUnset(written) ? other.default : written;
  return condition.is ? condition.is.includes(asText(held)) : !isUnset(held) && held !== false;
}

/**
 * The settings inside an object that matter now, in the form's order, then any that the form does not know,
 * which can be emptied like the rest. An object with nothing left in it is unset. A body is edited on the canvas.
 */
export function useParts(object: Setting) {
  const { path, form, value, set, problems, sees = [] } = object;
  const [used, setUsed] = useState<readonly string[]>([]);
  const keys = new Set([...(form["x-order"] ?? []), ...Object.keys(isObject(value) ? value : {})]);
  const shown = [...keys].filter((key) => own(form.properties, key)?.["x-kind"] !== "body");
  const all = shown.map((key): Part => {
    const known = own(form.properties, key);
    const inner = path ? `${path}.${key}` : key;
    return {
      name: key,
      used: used.includes(key),
      label: known ? (known.title ?? labelOf(key)) : key,
      path: inner,
      form: known ?? { description: "Empty this field to remove it." },
      required: form.required?.includes(key),
      value: at(value, key),
      beside: value,
      sees: [...sees, ...(known?.["x-sees"] ?? [])],
      problems: problems.filter((problem) => within(problem, inner)),
      set(next) {
        const changed = withKey(value, key, next);
        set(Object.keys(changed).length > 0 ? changed : undefined);
      },
    };
  });
  const fresh = all.filter((part) => !part.used && isNotable(part)).map(({ name }) => name);
  if (fresh.length > 0) setUsed([...used, ...fresh]);
  return {
    parts: all.filter((part) => part.used || matters(part.form, object)),
    unplaced: problems.filter((problem) => !all.some((part) => within(problem, part.path))),
  };
}

export function usedAs(parts: readonly Part[], ...uses: Form["x-use"][]): Part[] {
  return parts.filter((part) => uses.includes(part.form["x-use"]));
}
