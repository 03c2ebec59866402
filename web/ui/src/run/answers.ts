// An approval's form: its fields as the schema gives them, and what the text in each stands for.
import type { Pending } from "../api/contract";
import { numberCodec } from "../form/codecs";
import { labelOf } from "../form/setting";
import { asText, at, isList, isNumber, isObject, parseJson } from "../json";

export interface Asked {
  name: string;
  title: string;
  type: string;
  options: string[] | undefined;
  required: boolean;
  /** What it holds to begin with. A boolean holds "true" or "false". */
  start: string;
}

export function fieldsOf({ parameters, args }: Pick<Pending, "parameters" | "args">): Asked[] {
  const [properties, required] = [at(parameters, "properties"), at(parameters, "required")];
  return Object.entries(isObject(properties) ? properties : {}).map(([name, schema]) => {
    const choices = at(schema, "enum");
    const options = isList(choices) ? choices.map(asText) : undefined;
    const start = asText(at(args, name));
    return {
      name,
      title: asText(at(schema, "title")) || labelOf(name),
      type: asText(at(schema, "type")),
      options,
      required: isList(required) && required.includes(name),
      start: options?.includes(start) === false ? "" : start,
    };
  });
}

/** An empty field is null, which takes its first value away too. */
export function readAnswer({ type, required, options }: Asked, text: string): { value?: unknown; error?: string } {
  const bare = text.trim();
  if (type === "boolean") return { value: text === "true" };
  if (!bare) return required ? { error: options ? "Choose one." : "Fill this in." } : { value: null };
  if (type === "integer") {
    return /^[+-]?\d+$/.test(bare)
      ? { value: parseJson(BigInt(bare).toString()) }
      : { error: "Give a whole number, such as 12." };
  }
  if (type !== "number") return { value: text };
  const value = numberCodec.read(bare);
  return isNumber(value) ? { value } : { error: "Give a number, such as 12.5." };
}
