import { nodeOf } from "../../protocol/agent.ts";
import { appendPage } from "../../store/journal.ts";
import { closeChild, openChild } from "./child.ts";
import type { Transition } from "./cursor.ts";
import { planInside } from "./graph-plan.ts";
import { closeMap, openMap } from "./map.ts";
import type { StepContext } from "./plan.ts";
import { planAfter, TO_PLAN } from "./plan.ts";
import { outcomeOf } from "./strategy.ts";
import type { Place } from "./turns.ts";

/** A map's own turn, or a protocol node's. It records what it was given, and later what the turns inside it came to. */
export async function runContainer(step: StepContext, place: Place): Promise<Transition> {
  const { platform, run, journal, protocol } = step;
  const isMap = nodeOf(protocol, place.node).each !== undefined && place.item === undefined;
  const isOver = (): boolean => planAfter(run, journal.turn, journal.entries.at(-1)).type !== "ready";
  if (isOver()) return outcomeOf(journal);

  const [first] = journal.entries;
  // What it is given never changes, so one that could not open fails again.
  if (first?.type === "failure") await appendPage(platform, journal, [{ ...first, round: run.round }]);
  else if (!first) await appendPage(platform, journal, [await (isMap ? openMap : openChild)(step, place)]);
  else if (journal.entries.at(-1)?.type === "failure") await appendPage(platform, journal, [{ type: "reopened" }]);
  if (isOver()) return outcomeOf(journal);

  const inside = await planInside(step, place);
  if (inside.type === "waiting") return TO_PLAN;
  if (inside.type === "ready") return inside.turns.length > 1 ? TO_PLAN : { outcome: "work", turn: inside.turns[0] };
  await appendPage(platform, journal, [
    await (isMap ? closeMap : closeChild)(step, place, inside.type === "failed" ? inside : undefined),
  ]);
  return outcomeOf(journal);
}
