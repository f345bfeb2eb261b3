import { mapPaced } from "../base/pace.ts";
import { cellProtocol } from "./design/cells.ts";
import { sourceFinder, turnKeys } from "./design/shared-turns.ts";
import type { Plan } from "./plan.ts";

const keysOfPlans = new WeakMap<Plan, Promise<string[][]>>();

/** Each cell's turn keys. Building every cell's protocol is slow, so they are kept for as long as the plan is. */
export function turnKeysOf(plan: Plan): Promise<string[][]> {
  const keys = keysOfPlans.get(plan) ?? mapPaced(plan.cells, (cell) => turnKeys(cellProtocol(plan, cell)));
  keysOfPlans.set(plan, keys);
  return keys;
}

/** The share of the work on one case that `share` is expected to save, counting each node alike. */
export async function sharedFraction(plan: Plan): Promise<number> {
  const keys = await turnKeysOf(plan);
  const sources = sourceFinder<undefined>(keys);
  let shared = 0;
  for (const cell of keys.keys()) {
    shared += sources.find(cell)?.shared ?? 0;
    sources.add(cell, undefined);
  }
  return shared && shared / keys.flat().length;
}
