import { ArrowUp } from "lucide-react";
import { isList } from "../json";
import { Field } from "./Field";
import { Many } from "./Frames";
import { ObjectParts } from "./ObjectField";
import { AddButton, RemoveButton } from "./RowButtons";
import { spelledOut, within, type Setting } from "./setting";

export function ListField(setting: Setting) {
  const { label, path, form, value, set, problems, sees } = setting;
  const items = isList(value) ? value : [];
  const itemForm = form.items ?? {};
  const blank = itemForm.properties ? {} : "";
  const parts = items.map((item, i): Setting => ({
    label: `${label} ${i + 1}`,
    path: `${path}[${i}]`,
    form: itemForm,
    value: item,
    sees,
    set: (next) => set(items.with(i, next ?? blank)),
    problems: problems.filter((problem) => within(problem, `${path}[${i}]`)),
  }));
  const moveUp = (i: number) => set(items.with(i, items[i - 1]).with(i - 1, items[i]));
  const drop = (i: number) => set(items.length > 1 ? items.toSpliced(i, 1) : undefined);
  const unplaced = problems.filter((problem) => !parts.some((part) => within(problem, part.path)));
  return (
    <Many setting={{ ...setting, problems: unplaced }}>
      <div className="rows-of">
        {parts.map((part, i) => (
          <div
            key={part.path}
            className={itemForm.properties ? "row item stack" : "row item single"}
            role="group"
            aria-label={part.label}
          >
            {itemForm.properties && !isList(part.value) ? <ObjectParts {...spelledOut(part)} /> : <Field {...part} />}
            <div className="item-tools">
              {i > 0 && (
                <button className="icon" aria-label={`Move ${part.label} up`} onClick={() => moveUp(i)}>
                  <ArrowUp />
                </button>
              )}
              <RemoveButton name={part.label} remove={() => drop(i)} />
            </div>
          </div>
        ))}
        <div className="adders">
          <AddButton label={`Add to ${label}`} add={() => set([...items, blank])}>
            Add
          </AddButton>
        </div>
      </div>
    </Many>
  );
}
