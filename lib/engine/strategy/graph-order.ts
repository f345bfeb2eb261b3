import { nodeConcurrency } from "../../protocol/concurrency.ts";
import { type Unit, unitsOf } from "../../protocol/loops.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { mayWait } from "../../protocol/waiting.ts";
import type { Subrun } from "./plan.ts";
import { PLAN_TURN, type Place, turnAt } from "./turns.ts";

// Where a chain or a pipeline goes from one turn, when that follows from its graph alone. Elsewhere it needs a plan.

export function firstTurnOf(prefix: string, unit: Unit | undefined, passes: number[]): string {
  if (!unit) return PLAN_TURN;
  return "node" in unit
    ? turnAt({ prefix, node: unit.node, passes })
    : firstTurnOf(prefix, unit.units[0], [...passes, 1]);
}

/** Whether units end in their own order. In a pipeline, another branch may overtake one that waits for a person. */
function isInOrder(protocol: Protocol): boolean {
  return protocol.strategy === "sequential" || (nodeConcurrency(protocol) === 1 && !mayWait(protocol));
}

export function firstTurn({ prefix, protocol }: Subrun): string {
  return isInOrder(protocol) ? firstTurnOf(prefix, unitsOf(protocol)[0], []) : PLAN_TURN;
}

type Level = { unit: Unit; siblings: Unit[] };

/** The units that hold a node, from the outermost down to the node's own. */
function levelsOf(siblings: Unit[], node: string): Level[] {
  const unit = siblings.find((each) => ("node" in each ? each.node === node : each.loop.body.includes(node)));
  return unit ? [{ unit, siblings }, ...("units" in unit ? levelsOf(unit.units, node) : [])] : [];
}

/** The turn after a finished one; undefined after the last. `again` is what a loop's decision said. */
export function turnAfter({ prefix, protocol }: Subrun, place: Place, again = false): string | undefined {
  // A decision finishes its loop, which is one level above its node.
  const passes = place.isDecision ? place.passes.slice(0, -1) : place.passes;
  const levels = levelsOf(unitsOf(protocol), place.node);
  const [level, around] = [levels[passes.length], levels[passes.length - 1]?.unit];
  if (!level || place.item !== undefined) return PLAN_TURN;
  const { unit, siblings } = level;
  if (again && "units" in unit) return firstTurnOf(prefix, unit.units[0], [...passes, (place.passes.at(-1) ?? 0) + 1]);
  if (unit === siblings.at(-1) && around && "loop" in around) {
    return turnAt({ prefix, node: around.loop.end, passes, isDecision: true });
  }
  if (isInOrder(protocol)) {
    const next = siblings[siblings.indexOf(unit) + 1];
    return next && firstTurnOf(prefix, next, passes);
  }
  // Other branches may be at work, so go on only to a unit that none of them could also reach.
  const [next, ...others] = siblings.filter(({ needs }) => needs.includes(unit));
  return next?.needs.length === 1 && others.length === 0 ? firstTurnOf(prefix, next, passes) : PLAN_TURN;
}
