import { isList, isObject } from "../json";
import { AutoField, CheckField, SelectField, SeveralField } from "./ChoiceFields";
import { ConnectionField } from "./ConnectionField";
import { ExpressionField } from "./ExpressionField";
import { GraphField } from "./GraphField";
import { ListField } from "./ListField";
import { ObjectField } from "./ObjectField";
import { SchemaField } from "./schema/SchemaField";
import { isUnset, type Setting } from "./setting";
import { TextField } from "./TextField";
import { MapField, ValueField } from "./ValueField";

/** Chooses a control from the setting's form alone. A value of the wrong shape is shown as it was written. */
export function Field(setting: Setting) {
  const { form, value } = setting;
  const kind = form["x-kind"];
  const holds = (shape: (value: unknown) => boolean) => isUnset(value) || shape(value);

  if (kind === "auto") return <AutoField {...setting} />;
  if (kind === "model" || kind === "connection") return <ConnectionField {...setting} />;
  if (kind === "graph") return <GraphField {...setting} />;
  if (kind === "schema") return <SchemaField {...setting} />;
  if (kind === "value") return <ValueField {...setting} />;
  if (kind === "text" || kind === "url" || kind === "expression" || kind === "code" || kind === "sql")
    return <ExpressionField {...setting} syntax={kind} />;
  if (form.type === "boolean") return <CheckField {...setting} />;
  if (form.enum) return <SelectField {...setting} />;
  if (form.items?.enum) return <SeveralField {...setting} />;
  if (form.items && holds(isList)) return <ListField {...setting} />;
  if (form.properties && holds((held) => isObject(held) || ("x-short" in form && typeof held === "string")))
    return <ObjectField {...setting} />;
  if ((kind === "fields" || form.additionalProperties) && holds(isObject)) return <MapField {...setting} />;
  return <TextField {...setting} />;
}
