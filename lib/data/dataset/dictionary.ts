import { list } from "../../base/phrases.ts";
import type { Column } from "../../store/tables.ts";

type Dictionary = Record<string, string>;

/** An entry without a column is a note, not an error: one dictionary often serves several subsets of a table. */
export function matchDictionary(given: Dictionary, columns: Column[]): { dictionary: Dictionary; notes: string[] } {
  const names = new Set(columns.map(({ name }) => name));
  const unknown = Object.keys(given).filter((name) => !names.has(name));
  return {
    dictionary: Object.fromEntries(Object.entries(given).filter(([name]) => names.has(name))),
    notes: unknown.length === 0 ? [] : [`Dictionary entries that name no column were left out: ${list(unknown)}.`],
  };
}
