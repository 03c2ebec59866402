import { ArrowUp, Plus, X } from "lucide-react";
import { Help } from "../controls/Help";
import { ProblemLines } from "../controls/ProblemLines";
import { isList } from "../json";
import { Field } from "./Field";
import { ObjectParts } from "./ObjectField";
import { spelledOut, within, type Setting } from "./setting";

export function ListField({ label, path, form, value, set, problems }: Setting) {
  const items = isList(value) ? value : [];
  const itemForm = form.items ?? {};
  const blank = itemForm.properties ? {} : "";
  const parts = items.map((item, i): Setting => ({
    label: `${label} ${i + 1}`,
    path: `${path}[${i}]`,
    form: itemForm,
    value: item,
    set: (next) => set(items.with(i, next ?? blank)),
    problems: problems.filter((problem) => within(problem, `${path}[${i}]`)),
  }));
  const moveUp = (i: number) => set(items.with(i, items[i - 1]).with(i - 1, items[i]));
  const drop = (i: number) => set(items.length > 1 ? items.toSpliced(i, 1) : undefined);
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      {form.description && (
        <p className="help">
          <Help text={form.description} />
        </p>
      )}
      <ProblemLines problems={problems.filter((problem) => !parts.some((part) => within(problem, part.path)))} />
      {parts.map((part, i) => (
        <div
          key={part.path}
          className={itemForm.properties ? "item stack" : "item single"}
          role="group"
          aria-label={part.label}
        >
          <div className="item-tools">
            {i > 0 && (
              <button className="icon" aria-label={`Move ${part.label} up`} onClick={() => moveUp(i)}>
                <ArrowUp />
              </button>
            )}
            <button className="icon" aria-label={`Remove ${part.label}`} onClick={() => drop(i)}>
              <X />
            </button>
          </div>
          {itemForm.properties && !isList(part.value) ? <ObjectParts {...spelledOut(part)} /> : <Field {...part} />}
        </div>
      ))}
      <button className="small" aria-label={`Add to ${label}`} onClick={() => set([...items, blank])}>
        <Plus /> Add
      </button>
    </fieldset>
  );
}
