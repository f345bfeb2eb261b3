import { agentOf } from "../../protocol/agent.ts";
import { assembleBrief } from "../../protocol/prompt/supervisor.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { supervisorRoles } from "../../protocol/supervisor-roles.ts";
import { runTurn } from "../turn/run-turn.ts";
import { type Cursor, fanOut, type Outcome, type Transition } from "./cursor.ts";
import {
  nodeAssignment,
  type StepContext,
  type Strategy,
  type TranscriptContext,
  type TranscriptItem,
  USER,
} from "./strategy.ts";
import { openingItem, outputItems } from "./transcript.ts";
import { briefTurn, pageSummariesByTurn } from "./turns.ts";

/** Outcomes of one worker that apply to the whole run, in order of priority. */
const SHARED_ENDS: Outcome[] = ["stopped", "crashed", "paused", "outage", "capped", "handover"];

/** Brief, workers, review, final answer. Consort dispatches each, so every worker always runs. */
export const supervisor: Strategy = {
  machine: "supervisor",
  firstTurn: (protocol: Protocol): string => briefTurn(supervisorRoles(protocol).supervisor),

  async step(step: StepContext): Promise<Transition> {
    const { turn, fanOut: gathered } = step.cursor;
    const roles = supervisorRoles(step.protocol);
    const brief = briefTurn(roles.supervisor);
    if (turn === brief) return gathered ? afterWorkers(step.protocol, gathered) : briefWorkers(step);

    const transition = await runTurn(
      step,
      await nodeAssignment(step, turn, (node) => (node === roles.supervisor ? brief : node)),
    );
    // The review is only advice, so its failure stops nothing.
    const isReviewed = turn === roles.reviewer && (transition.outcome === "done" || transition.outcome === "failed");
    return isReviewed ? { outcome: "next", turn: roles.supervisor } : transition;
  },

  async transcript(context: TranscriptContext): Promise<TranscriptItem[]> {
    const { supervisor, workers, reviewer } = supervisorRoles(context.protocol);
    const reporters = reviewer === undefined ? workers : [...workers, reviewer];
    return [
      openingItem(context, briefTurn(supervisor)),
      ...outputItems(context, briefTurn(supervisor), workers, "handoff"),
      ...reporters.flatMap((id) => outputItems(context, id, [supervisor], "report")),
      ...outputItems(context, supervisor, [USER], "handoff"),
    ];
  },
};

async function briefWorkers(step: StepContext): Promise<Transition> {
  const { platform, run, protocol, input } = step;
  const { supervisor, workers, reviewer = supervisor } = supervisorRoles(protocol);
  // The supervisor's fields, critic and park belong to its final answer.
  const agent = { ...agentOf(protocol, supervisor), output: {}, critic: undefined, finishing: undefined };
  const transition = await runTurn(step, { agent, task: () => assembleBrief(protocol, { input, outputs: new Map() }) });
  if (transition.outcome !== "done") return transition;

  // A worker whose failure a later turn has already read is not retried, even in a resumed run.
  const turns = await pageSummariesByTurn(platform, run.id);
  if (turns.has(supervisor)) return { outcome: "next", turn: supervisor };
  const unfinished = workers.filter((id) => turns.get(id)?.at(-1)?.status !== "completed");
  if (turns.has(reviewer) || unfinished.length === 0) return { outcome: "next", turn: reviewer };
  const { parallelWorkers, maxConcurrency } = protocol.supervisor;
  return fanOut(unfinished, parallelWorkers ? maxConcurrency : 1);
}

function afterWorkers(protocol: Protocol, { workers, ends = [] }: NonNullable<Cursor["fanOut"]>): Transition {
  const roles = supervisorRoles(protocol);
  const shared = SHARED_ENDS.find((end) => ends.includes(end));
  if (shared) return { outcome: shared, turn: workers[ends.indexOf(shared)] };
  if (ends.filter((end) => end === "failed").length === roles.workers.length) {
    return { outcome: "workers_failed", turn: workers[0] };
  }
  return { outcome: "next", turn: roles.reviewer ?? roles.supervisor };
}
