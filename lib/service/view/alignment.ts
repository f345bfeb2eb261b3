import { matchItems } from "../../engine/reuse/item-match.ts";

/** An index into each of two lists. One is missing where the other's entry has no counterpart. */
export type Row = { left?: number; right?: number };

/** Pairs items as reuse does, in the right list's order. One that only the left has follows the one before it. */
export function alignItems(left: readonly unknown[], right: readonly unknown[]): Row[] {
  return rowsOf(left.length, matchItems(left, right));
}

/** Pairs only equal ids, in the same order. */
export function alignIds(left: readonly string[], right: readonly string[]): Row[] {
  const places = new Map(left.map((id, index) => [id, index]));
  const matches = right.map((id) => places.get(id));
  return rowsOf(left.length, matches);
}

function rowsOf(leftCount: number, matches: readonly (number | undefined)[]): Row[] {
  const taken = new Set(matches);
  const rows: Row[] = [];
  function addUnmatchedFrom(start: number): void {
    for (let left = start; left < leftCount && !taken.has(left); left++) rows.push({ left });
  }
  addUnmatchedFrom(0);
  for (const [right, left] of matches.entries()) {
    rows.push({ left, right });
    if (left !== undefined) addUnmatchedFrom(left + 1);
  }
  return rows;
}
