import { list } from "../../base/phrases.ts";
import { modellessAgentOf, nodeOf } from "../../protocol/agent.ts";
import { gatesOf } from "../../protocol/branches.ts";
import { describeCondition } from "../../protocol/conditions.ts";
import { fillValues, formPrompt } from "../../protocol/prompt/values.ts";
import type { Entry } from "../../store/entries.ts";
import { appendPage } from "../../store/journal.ts";
import { takeTurn } from "../reuse/take-over.ts";
import type { Assignment } from "../turn/assignment.ts";
import { runComputation } from "./computation.ts";
import { runContainer } from "./container.ts";
import type { Transition } from "./cursor.ts";
import { firstTurn, turnAfter } from "./graph-order.ts";
import { isContainer, planGraph } from "./graph-plan.ts";
import { graphTranscript } from "./graph-transcript.ts";
import type { StepContext } from "./plan.ts";
import { planAfter, TO_PLAN } from "./plan.ts";
import { isFinal } from "./progress.ts";
import { isMet, readSources, withoutSkipped } from "./sources.ts";
import { nodeAssignment, outcomeOf, type Strategy } from "./strategy.ts";
import { PLAN_TURN, type Place, placeOf } from "./turns.ts";

/** `sequential` and `pipeline`: nodes in dependency order, with branches, maps and loops. */
export const graph: Strategy = {
  firstTurn,
  plan: planGraph,
  transcript: graphTranscript,

  async step(step: StepContext): Promise<Transition> {
    const { turn, entries } = step.journal;
    const place = placeOf(turn);
    // An execution begins at the first turn. If that has finished, only a plan can tell how far the run has got.
    const wasFinished = isFinal(entries.at(-1));
    const transition = await (place.isDecision ? decideLoop(step, place) : runNode(step, place));
    if (transition.outcome !== "done") return transition;
    const last = entries.at(-1);
    const next = wasFinished ? PLAN_TURN : turnAfter(step, place, last?.type === "decision" && last.again);
    if (next === undefined) return transition;
    return next === PLAN_TURN ? TO_PLAN : { outcome: "work", turn: next };
  },
};

async function runNode(step: StepContext, place: Place): Promise<Transition> {
  const { platform, journal } = step;
  const reason = journal.pages === 0 && place.item === undefined && (await reasonToSkip(step, place));
  if (reason) await appendPage(platform, journal, [{ type: "skipped", reason }]);
  if (journal.entries.at(-1)?.type === "skipped") return { outcome: "done" };
  if (isContainer(step, place)) return runContainer(step, place);
  const assignment = await assignmentAt(step, place);
  return assignment ? takeTurn(step, assignment) : runComputation(step);
}

/** Undefined for a script or a score. */
export async function assignmentAt(step: StepContext, place: Place): Promise<Assignment | undefined> {
  const { protocol } = step;
  const { type } = nodeOf(protocol, place.node);
  if (type === "agent") return nodeAssignment(step);
  if (type !== "tool" && type !== "person") return undefined;
  const [agent, sources] = [modellessAgentOf(protocol, place.node), await readSources(step, place)];
  if (type === "tool") {
    return {
      agent,
      direct: () => fillValues(protocol, place.node, sources),
      task: () => ({ prompt: "", unresolved: [] }),
    };
  }
  return { agent, isForm: true, task: () => ({ prompt: formPrompt(protocol, place.node, sources), unresolved: [] }) };
}

async function reasonToSkip(step: StepContext, place: Place): Promise<string | undefined> {
  const gates = gatesOf(step.protocol, place.node);
  if (gates.length > 0 && (await withoutSkipped(step, gates, place)).length === 0) {
    return `${list(gates)} ${gates.length > 1 ? "were" : "was"} skipped`;
  }
  const { when } = nodeOf(step.protocol, place.node);
  return when && !(await isMet(step, place, when)) ? `It runs only if ${describeCondition(when)}` : undefined;
}

async function decideLoop(step: StepContext, place: Place): Promise<Transition> {
  const { platform, run, journal } = step;
  if (planAfter(run, journal.turn, journal.entries.at(-1)).type === "ready") {
    await appendPage(platform, journal, [await decisionAt(step, place)]);
  }
  return outcomeOf(journal);
}

async function decisionAt(step: StepContext, place: Place): Promise<Entry> {
  const { loop } = nodeOf(step.protocol, place.node);
  const again = loop !== undefined && (await isMet(step, place, loop.while));
  if (!again || place.passes.at(-1) !== loop.max) return { type: "decision", again };
  if (loop.onExhausted === "accept") return { type: "decision", again: false, isExhausted: true };
  const message = `After ${loop.max === 1 ? "1 pass" : `${loop.max} passes`}, still ${describeCondition(loop.while)}. Raise loop.max, or set onExhausted: accept`;
  return { type: "failure", code: "loop_exhausted", message, round: step.run.round };
}
