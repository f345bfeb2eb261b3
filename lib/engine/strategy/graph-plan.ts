import pMap from "p-map";
import { nodeOf } from "../../protocol/agent.ts";
import { childOf } from "../../protocol/children.ts";
import { itemConcurrency, nodeConcurrency } from "../../protocol/concurrency.ts";
import { type Loop, type Unit, unitsOf } from "../../protocol/loops.ts";
import { mayWait } from "../../protocol/waiting.ts";
import { listRequestLinks } from "../../store/requests.ts";
import { MAX_FAN_OUT } from "./cursor.ts";
import { DONE, type Plan, type PlanContext, planAfter, planTurn, type Reading, ready, sideBySide } from "./plan.ts";
import { type Place, turnAt } from "./turns.ts";

// The plan of a chain or a pipeline. It reads each node's latest turn, and of a map one batch, so its cost doesn't grow
// with the run.

const READS_AT_ONCE = 16;

export function planGraph(context: PlanContext): Promise<Plan> {
  return planUnits(context, unitsOf(context.protocol), []);
}

async function planUnits(context: PlanContext, units: Unit[], passes: number[]): Promise<Plan> {
  const limit = nodeConcurrency(context.protocol);
  const plans = new Map<Unit, Plan>();
  for (const unit of units) {
    if (!unit.needs.every((needed) => plans.get(needed)?.type === "done")) continue;
    const plan = await ("node" in unit
      ? planNode(context, { prefix: context.prefix, node: unit.node, passes })
      : planLoop(context, unit, passes));
    if (limit === 1 && (plan.type === "ready" || plan.type === "failed")) return plan;
    plans.set(unit, plan);
  }
  return sideBySide([...plans.values()], limit);
}

/** How many of a loop's passes have been decided on, within these passes of the loops around it. */
export async function decidedPasses({ prefix, progress }: Reading, { end }: Loop, outer: number[]): Promise<number> {
  return (await progress.highest(`${turnAt({ prefix, node: end, passes: outer })}:loop-`)) ?? 0;
}

async function planLoop(
  context: PlanContext,
  { loop, units }: Extract<Unit, { loop: Loop }>,
  outer: number[],
): Promise<Plan> {
  const { prefix, progress, run } = context;
  const decisionOf = (pass: number): string =>
    turnAt({ prefix, node: loop.end, passes: [...outer, pass], isDecision: true });
  const decided = await decidedPasses(context, loop, outer);
  if (decided > 0) {
    const last = await progress.last(decisionOf(decided));
    if (last?.type !== "decision" || !last.again) return planAfter(run, decisionOf(decided), last);
  }
  const body = await planUnits(context, units, [...outer, decided + 1]);
  return body.type === "done" ? ready(decisionOf(decided + 1)) : body;
}

/** A map's own turn, or a protocol node's, opens before the turns inside it and closes after them. */
export function isContainer({ protocol }: PlanContext, { node, item }: Place): boolean {
  const { each, type } = nodeOf(protocol, node);
  return type === "protocol" || (each !== undefined && item === undefined);
}

async function planNode(context: PlanContext, place: Place): Promise<Plan> {
  const turn = turnAt(place);
  if (!isContainer(context, place)) return planTurn(context, turn);
  const last = await context.progress.last(turn);
  const isOpen = last?.type === "listed" || last?.type === "called" || last?.type === "reopened";
  if (!isOpen) return planAfter(context.run, turn, last);
  const inside = await planInside(context, place);
  return inside.type === "ready" || inside.type === "waiting" ? inside : ready(turn);
}

/** The plan of the turns inside an open container. */
export async function planInside(context: PlanContext, place: Place): Promise<Plan> {
  const turn = turnAt(place);
  const opening = await context.progress.first(turn);
  if (opening?.type === "listed") return planItems(context, place, opening.count);
  const child = childOf(context.protocol, place.node);
  if (!child) throw new Error(`The turn ${turn} has no turns inside it`);
  return context.planOf({ prefix: `${turn}/`, protocol: child.protocol });
}

/**
 * No item of a batch begins until those of the batch before have ended, or have asked a person something. So only the
 * latest batch, and the items that have asked, need be read.
 */
async function planItems(context: PlanContext, place: Place, count: number): Promise<Plan> {
  const node = nodeOf(context.protocol, place.node);
  const highest = (await context.progress.highest(`${turnAt(place)}:item-`)) ?? -1;
  const planItem = async (item: number): Promise<Plan> => {
    const plan = item > highest ? ready(turnAt({ ...place, item })) : await planNode(context, { ...place, item });
    return plan.type === "failed" && node.onItemFailure === "skip" ? DONE : plan;
  };
  // A worker may leave its item half done. Items that go one at a time may share a slot, and must not interleave.
  const size = itemConcurrency(node) === 1 ? 1 : MAX_FAN_OUT;
  const first = Math.floor(Math.max(0, highest) / size) * size;
  const planEach = (items: number[]): Promise<Plan[]> => pMap(items, planItem, { concurrency: READS_AT_ONCE });
  const hasWork = (plans: Plan[]): boolean => plans.some(({ type }) => type === "ready" || type === "failed");
  const plans: Plan[] = [];
  for (let start = first; start < count && !hasWork(plans.slice(-size)); start += size) {
    plans.push(
      ...(await planEach(Array.from({ length: Math.min(size, count - start) }, (_, offset) => start + offset))),
    );
  }
  const asked = first > 0 && mayWait(context.protocol) ? await itemsThatAsked(context, place) : [];
  // Reading many for every batch would take quadratic time, so they wait for the end of the list.
  const earlier = asked.length > MAX_FAN_OUT && hasWork(plans) ? [] : asked.filter((item) => item < first);
  return sideBySide([...(await planEach(earlier)), ...plans], itemConcurrency(node));
}

async function itemsThatAsked({ storage, run }: PlanContext, place: Place): Promise<number[]> {
  const start = `${turnAt(place)}:item-`;
  const links = await listRequestLinks(storage, run.id, start);
  return [...new Set(links.map(({ turn }) => Number.parseInt(turn.slice(start.length), 10)))];
}
