// A tree of data, as the rows that are open to view.
import { isList, isObject } from "../../json";
import { spell, type Path } from "../code/paths";
import type { Reading } from "./lookout";

export interface Row {
  /** Its path, spelled. */
  id: string;
  path: Path;
  name: string;
  value: unknown;
  level: number;
  reading: Reading;
  /** Unset if there is nothing to open. A long text opens too. */
  open?: boolean;
  /** Set on the row that stands for its parent's other children, to how many they are. */
  more?: number;
}

export const pageSize = 50;

function childrenOf(value: unknown): [string | number, unknown][] {
  return isList(value) ? [...value.entries()] : isObject(value) ? Object.entries(value) : [];
}

/** shown says how many of a row's children are open to view, which is 0 for a closed row. */
export function rowsOf(readings: readonly Reading[], shown: (row: Row) => number): Row[] {
  function expand(row: Row): Row[] {
    const [children, count] = [childrenOf(row.value), shown(row)];
    const long = typeof row.value === "string" && (row.value.length > 24 || row.value.includes("\n"));
    if (children.length === 0 && !long) return [row];
    const below = { reading: row.reading, level: row.level + 1 };
    const rows = children.slice(0, count).flatMap(([key, value]) => {
      const path = [...row.path, key];
      return expand({ ...below, id: spell(path), path, name: typeof key === "number" ? `[${key}]` : key, value });
    });
    const more = count > 0 ? children.length - count : 0;
    if (more > 0) rows.push({ ...below, id: `${row.id}…`, path: row.path, name: `${more} more`, value: null, more });
    return [{ ...row, open: count > 0 }, ...rows];
  }
  return readings.flatMap((reading) => {
    const { path, value } = reading;
    return expand({ id: spell(path), path, name: spell(path), value, level: 1, reading });
  });
}
