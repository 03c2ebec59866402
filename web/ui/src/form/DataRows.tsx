import { NameInput } from "../controls/NameInput";
import { ProblemLines } from "../controls/ProblemLines";
import { isList, isNumber, isObject, renameKey, tryJson, withKey } from "../json";
import { CodeBox } from "./code/CodeBox";
import type { Codec } from "./codecs";
import { Preview } from "./data/Preview";
import { AddButton, RemoveButton } from "./RowButtons";
import { atField, freshKey, within, type Setting } from "./setting";

interface Props extends Omit<Setting, "set" | "form"> {
  set: (value: object) => void;
  codec: Codec;
  /** Groups and lists can be added. */
  nests?: boolean;
  /** Numbers the rows of a group in a group: "2." */
  prefix?: string;
}

function entriesOf({ value, path }: Pick<Setting, "value" | "path">) {
  if (isList(value)) return value.map((item, i) => ({ key: undefined, item, path: `${path}[${i}]` }));
  return Object.entries(isObject(value) ? value : {}).map(([key, item]) => ({ key, item, path: `${path}.${key}` }));
}

/** The problems that no row shows. */
export function unplacedIn(setting: Pick<Setting, "value" | "path" | "problems">) {
  const entries = entriesOf(setting);
  return setting.problems.filter((problem) => !entries.some(({ path }) => within(problem, path)));
}

/** Names a value's type wherever its look leaves doubt. */
function typeOf(value: unknown): string | undefined {
  if (typeof value === "string") return tryJson(value).error ? undefined : "text";
  return isNumber(value) ? "number" : typeof value === "boolean" ? "yes or no" : "nil";
}

/** An object or a list, one row for each value, to any depth. */
export function DataRows(props: Props) {
  const { label, value, set, problems, sees, codec, nests, prefix = "" } = props;
  const [list, object] = [isList(value) ? value : undefined, isObject(value) ? value : {}];
  const refusal = (name: string) =>
    !name ? "Give it a name." : Object.hasOwn(object, name) ? `${name} is here already.` : undefined;
  const add = (item: unknown) => () => set(list ? [...list, item] : withKey(object, freshKey(object, "name"), item));
  return (
    <div className="rows-of">
      {entriesOf(props).map(({ key, item, path }, i) => {
        const number = `${prefix}${i + 1}`;
        const put = (next: unknown) => set(list ? list.with(i, next) : withKey(object, key ?? "", next));
        const remove = () => set(list ? list.toSpliced(i, 1) : withKey(object, key ?? "", undefined));
        const part = {
          label: key ?? `${label} ${i + 1}`,
          path,
          value: item,
          sees,
          problems: problems.filter((problem) => within(problem, path)),
        };
        const nested = isList(item) || isObject(item);
        return (
          <div key={i} className={list ? "row entry-row unnamed" : "row entry-row"}>
            {key !== undefined && (
              <NameInput
                aria-label={`Name ${number}`}
                value={key}
                refusal={refusal}
                rename={(to) => set(renameKey(object, key, to))}
              />
            )}
            {nested ? (
              <span className="shape">{isList(item) ? "List" : "Group"}</span>
            ) : (
              <div className="entry-value">
                <CodeBox
                  label={`Value ${number}`}
                  syntax="entry"
                  {...{ codec, sees, value: item }}
                  set={(next) => put(next === undefined ? "" : next)}
                  aria-invalid={part.problems.some((problem) => !problem.warning)}
                />
                {nests && <span className="shape">{typeOf(item)}</span>}
              </div>
            )}
            <RemoveButton name={part.label} remove={remove} />
            <div className="below">
              <ProblemLines problems={atField({ ...part, problems: unplacedIn(part) })} />
              {nested ? (
                <DataRows {...part} set={put} codec={codec} nests={nests} prefix={`${number}.`} />
              ) : (
                <Preview {...part} kind={list ? "value" : "entry"} />
              )}
            </div>
          </div>
        );
      })}
      <div className="adders">
        <AddButton label={nests ? `Add ${list ? "an item" : "a field"} to ${label}` : `Add to ${label}`} add={add("")}>
          {nests ? (list ? "Item" : "Field") : "Add"}
        </AddButton>
        {nests && (
          <>
            <AddButton label={`Add a group to ${label}`} add={add({})}>
              Group
            </AddButton>
            <AddButton label={`Add a list to ${label}`} add={add([])}>
              List
            </AddButton>
          </>
        )}
      </div>
    </div>
  );
}
