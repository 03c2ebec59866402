import { NameInput } from "../../controls/NameInput";
import { asText, at, isList, withKey, type JsonObject } from "../../json";
import type { Codec } from "../codecs";
import { AddButton, RemoveButton } from "../RowButtons";
import { freshKey } from "../setting";
import { useTypedText } from "../useTypedText";
import * as edits from "./edits";

interface Props {
  label: string;
  schema: unknown;
  set: (schema: JsonObject) => void;
}

/** The fields of an object's schema. */
export function Properties({ label, schema, set }: Props) {
  const properties = edits.propertiesOf(schema);
  const refusal = (name: string) =>
    !name ? "Give it a name." : Object.hasOwn(properties, name) ? `${name} is here already.` : undefined;
  function add() {
    const name = freshKey(properties, "field");
    set(edits.withRequired(edits.withProperty(schema, name, { type: "string" }), name, true));
  }
  return (
    <div className="rows-of">
      {Object.entries(properties).map(([name, property], i) => {
        const part = {
          label: name,
          schema: property,
          set: (next: JsonObject) => set(edits.withProperty(schema, name, next)),
        };
        return (
          <div key={i} className="row property">
            <NameInput
              aria-label={`Name of field ${i + 1} in ${label}`}
              value={name}
              refusal={refusal}
              rename={(to) => set(edits.renameProperty(schema, name, to))}
            />
            <KindChoice {...part} />
            <RemoveButton name={name} remove={() => set(edits.withoutProperty(schema, name))} />
            <div className="about">
              {edits.kindOf(property) && (
                <input
                  aria-label={`Description of ${name}`}
                  placeholder="What it holds"
                  value={asText(at(property, "description"))}
                  onChange={({ target }) => part.set(withKey(property, "description", target.value || undefined))}
                />
              )}
              <label className="check">
                <input
                  type="checkbox"
                  aria-label={`Required: ${name}`}
                  checked={edits.requiredOf(schema).includes(name)}
                  onChange={({ target }) => set(edits.withRequired(schema, name, target.checked))}
                />
                Required
              </label>
            </div>
            <div className="below">
              <Contents {...part} />
              <Unshown keywords={edits.unshown(property)} />
            </div>
          </div>
        );
      })}
      <div className="adders">
        <AddButton label={`Add a field to ${label}`} add={add}>
          Add a field
        </AddButton>
      </div>
    </div>
  );
}

function KindChoice({ label, schema, set }: Props) {
  const kind = edits.kindOf(schema);
  return (
    <select
      aria-label={`Type of ${label}`}
      value={kind ?? ""}
      disabled={!kind}
      onChange={({ target }) => set(edits.withKind(schema, target.value as edits.Kind))}
    >
      {!kind && <option value="">Set in JSON</option>}
      {Object.entries(edits.kinds).map(([option, title]) => (
        <option key={option} value={option}>
          {title}
        </option>
      ))}
    </select>
  );
}

/** What a group, a list or a choice holds. */
function Contents(props: Props) {
  const { label, schema, set } = props;
  const kind = edits.kindOf(schema);
  if (kind === "object") return <Properties {...props} />;
  if (kind === "choice") return <Choices {...props} />;
  if (kind !== "array") return null;
  const items = {
    label: `each of ${label}`,
    schema: at(schema, "items") ?? {},
    set: (next: JsonObject) => set(withKey(schema, "items", next)),
  };
  return (
    <>
      <div className="about">
        <span className="faint">Each item</span>
        <KindChoice {...items} />
      </div>
      <Contents {...items} />
      <Unshown keywords={edits.unshown(items.schema, false)} />
    </>
  );
}

const lines: Codec = {
  show: (choices) => (isList(choices) ? choices.join("\n") : ""),
  read: (text) => [...new Set(text.split("\n").map((line) => line.trim()))].filter(Boolean),
};

function Choices({ label, schema, set }: Props) {
  const text = useTypedText(lines, at(schema, "enum"), (choices) => set(withKey(schema, "enum", choices)));
  return (
    <>
      <textarea aria-label={`Choices of ${label}`} placeholder="One choice on each line" {...text} />
      {!text.value.trim() && <p className="problem warn">Nothing can pass until there is a choice.</p>}
    </>
  );
}

export function Unshown({ keywords }: { keywords: string[] }) {
  return keywords.length > 0 && <p className="help">Also in the JSON: {keywords.join(", ")}.</p>;
}
