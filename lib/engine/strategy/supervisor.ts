import { assembleBrief } from "../../protocol/prompt/supervisor.ts";
import { agentFor } from "../../protocol/roles.ts";
import { supervisorRoles } from "../../protocol/supervisor-roles.ts";
import { takeTurn } from "../reuse/take-over.ts";
import type { Assignment } from "../turn/assignment.ts";
import type { Transition } from "./cursor.ts";
import {
  type Plan,
  type PlanContext,
  planTurn,
  ready,
  type StepContext,
  type Subrun,
  sideBySide,
  TO_PLAN,
} from "./plan.ts";
import { nodeAssignment, type Strategy, type TranscriptContext, type TranscriptItem, USER } from "./strategy.ts";
import { openingItem, outputItems } from "./transcript.ts";
import { briefTurn } from "./turns.ts";

function firstTurn({ prefix, protocol }: Subrun): string {
  return briefTurn(prefix + supervisorRoles(protocol).supervisor);
}

/** Brief, workers, review, final answer. Consort dispatches each, so every worker always runs. */
export const supervisor: Strategy = {
  firstTurn,
  plan: planTeam,

  async step(step: StepContext): Promise<Transition> {
    const { prefix, protocol, journal } = step;
    const isBrief = journal.turn === firstTurn(step);
    const transition = await takeTurn(step, isBrief ? briefAssignment(step) : await nodeAssignment(step));
    const isAnswer = journal.turn === prefix + supervisorRoles(protocol).supervisor;
    return transition.outcome === "done" && !isAnswer ? TO_PLAN : transition;
  },

  async transcript(context: TranscriptContext): Promise<TranscriptItem[]> {
    const { supervisor, workers, reviewer } = supervisorRoles(context.protocol);
    const reporters = reviewer === undefined ? workers : [...workers, reviewer];
    return [
      openingItem(context, firstTurn(context)),
      ...outputItems(context, firstTurn(context), workers, "handoff"),
      ...reporters.flatMap((id) => outputItems(context, context.prefix + id, [supervisor], "report")),
      ...outputItems(context, context.prefix + supervisor, [USER], "handoff"),
    ];
  },
};

function briefAssignment({ protocol, input }: StepContext): Assignment {
  const agent = agentFor(protocol, supervisorRoles(protocol).supervisor, "brief");
  return { agent, task: () => assembleBrief(protocol, { input, outputs: new Map() }) };
}

/** A turn whose failure a later turn has already read is not retried, even in a resumed run. */
async function planTeam(context: PlanContext): Promise<Plan> {
  const { prefix, protocol, progress } = context;
  const brief = await planTurn(context, firstTurn(context));
  if (brief.type !== "done") return brief;
  const { supervisor, workers, reviewer } = supervisorRoles(protocol);
  const answer = await progress.last(prefix + supervisor);
  if (answer) return planTurn(context, prefix + supervisor);

  const review = reviewer === undefined ? undefined : await progress.last(prefix + reviewer);
  if (!review) {
    const reports = await Promise.all(workers.map((id) => planTurn(context, prefix + id)));
    const [first] = reports;
    if (first?.type === "failed" && reports.every(({ type }) => type === "failed"))
      return { ...first, outcome: "workers_failed" };
    const { parallelWorkers, maxConcurrency } = protocol.supervisor;
    const open = reports.filter(({ type }) => type === "ready" || type === "waiting");
    if (open.length > 0) return sideBySide(open, parallelWorkers ? maxConcurrency : 1);
  }
  // The review is only advice, so its failure stops nothing.
  const advice = reviewer === undefined ? undefined : await planTurn(context, prefix + reviewer);
  return advice?.type === "ready" || advice?.type === "waiting" ? advice : ready(prefix + supervisor);
}
