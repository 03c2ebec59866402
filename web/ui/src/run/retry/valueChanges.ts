import { isList, isObject, own, same } from "../../json";

export interface ValueChange {
  path: string;
  /** Undefined on the side that lacks it. */
  before: unknown;
  after: unknown;
}

/** The innermost places where two values differ. Lists of different lengths differ as wholes. */
export function valueChanges(before: unknown, after: unknown, path = ""): ValueChange[] {
  if (same(before, after)) return [];
  if (isObject(before) && isObject(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...keys].flatMap((key) => valueChanges(own(before, key), own(after, key), path ? `${path}.${key}` : key));
  }
  if (isList(before) && isList(after) && before.length === after.length) {
    return before.flatMap((item, i) => valueChanges(item, after[i], `${path}[${i}]`));
  }
  return [{ path, before, after }];
}
