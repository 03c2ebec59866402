import { isList, isObject } from "../json";
import { AutoField, CheckField, SelectField, SeveralField } from "./ChoiceFields";
import { CodeField } from "./CodeField";
import { ConnectionField } from "./ConnectionField";
import { GraphField } from "./GraphField";
import { ListField } from "./ListField";
import { MapField } from "./MapField";
import { ObjectField } from "./ObjectField";
import { isUnset, type Setting } from "./setting";
import { TextField } from "./TextField";

/** Chooses a control from the setting's form alone. A value of the wrong shape is shown as it was written. */
export function Field(setting: Setting) {
  const { form, value } = setting;
  const kind = form["x-kind"];
  const holds = (shape: (value: unknown) => boolean) => isUnset(value) || shape(value);

  if (kind === "auto") return <AutoField {...setting} />;
  if (kind === "model" || kind === "connection") return <ConnectionField {...setting} />;
  if (kind === "graph") return <GraphField {...setting} />;
  if (kind === "code" || kind === "sql") return <CodeField {...setting} />;
  if (form.type === "boolean") return <CheckField {...setting} />;
  if (form.enum) return <SelectField {...setting} />;
  if (form.items?.enum) return <SeveralField {...setting} />;
  if (form.items && holds(isList)) return <ListField {...setting} />;
  if (form.properties && holds((held) => isObject(held) || ("x-short" in form && typeof held === "string")))
    return <ObjectField {...setting} />;
  if ((kind === "fields" || form.additionalProperties) && holds(isObject)) return <MapField {...setting} />;
  return <TextField {...setting} />;
}
