import type { Storage } from "../../platform/platform.ts";
import { closingSteps } from "../../protocol/graph.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { mayWait } from "../../protocol/waiting.ts";
import type { RunRecord } from "../../store/runs.ts";
import { runComputation } from "./computation.ts";
import type { Transition } from "./cursor.ts";
import { graph } from "./graph.ts";
import { peer } from "./peer.ts";
import { type Plan, type PlanContext, planTurn, type StepContext, type Subrun, TO_PLAN } from "./plan.ts";
import { progressOf } from "./progress.ts";
import { withRequests } from "./request-transcript.ts";
import { type Strategy, type TranscriptContext, type TranscriptItem, USER } from "./strategy.ts";
import { supervisor } from "./supervisor.ts";
import { outputItems } from "./transcript.ts";
import { placeOf } from "./turns.ts";

export const STRATEGIES: Record<Protocol["strategy"], Strategy> = {
  sequential: graph,
  pipeline: graph,
  supervisor,
  peer,
};

export function planContext(storage: Storage, run: RunRecord, subrun: Subrun): PlanContext {
  const context: PlanContext = {
    ...subrun,
    storage,
    run,
    progress: progressOf(storage, run),
    planOf: (other) => planSubrun({ ...context, ...other }),
  };
  return context;
}

/** The strategy's work comes first, and then a team's scripts and scores. */
export async function planSubrun(context: PlanContext): Promise<Plan> {
  let plan = await STRATEGIES[context.protocol.strategy].plan(context);
  for (const id of closingSteps(context.protocol)) {
    if (plan.type === "done") plan = await planTurn(context, context.prefix + id);
  }
  return plan;
}

/** Works on one turn. What a failure or a wait means depends on what the turn is part of, so that is left to the plan. */
export async function stepSubrun(step: StepContext): Promise<Transition> {
  const { prefix, protocol, journal } = step;
  const closing = closingSteps(protocol);
  const isClosing = closing.includes(placeOf(journal.turn).node);
  const transition = await (isClosing ? runComputation(step) : STRATEGIES[protocol.strategy].step(step));
  if (transition.outcome === "failed" || transition.outcome === "needs_answer") return TO_PLAN;
  if (transition.outcome !== "done") return transition;
  if (closing.length > 0) return TO_PLAN;
  return prefix === "" ? transition : { outcome: "work", turn: prefix.slice(0, -1) };
}

export async function transcriptOfSubrun(context: TranscriptContext): Promise<TranscriptItem[]> {
  const { prefix, protocol } = context;
  const closing = closingSteps(protocol).flatMap((id) => outputItems(context, prefix + id, [USER], "handoff"));
  const items = [...(await STRATEGIES[protocol.strategy].transcript(context)), ...closing];
  return mayWait(protocol) ? withRequests(context, items) : items;
}
