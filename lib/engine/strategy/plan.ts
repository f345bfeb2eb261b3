import type { Workspace } from "../../data/workspace/workspace.ts";
import type { Storage } from "../../platform/platform.ts";
import { MAX_CONCURRENCY } from "../../protocol/flow-schema.ts";
import type { Protocol } from "../../protocol/schema.ts";
import type { Entry, EntryOf } from "../../store/entries.ts";
import { getRequestRecords } from "../../store/requests.ts";
import { isMeasured } from "../../store/run-traits.ts";
import type { RunRecord } from "../../store/runs.ts";
import { REPLAY_DIFFERS } from "../reuse/difference.ts";
import { OUTAGE_CODES } from "../turn/retry.ts";
import type { TaskContext } from "../turn/run-turn.ts";
import type { Transition } from "./cursor.ts";
import { isFinal, type Progress } from "./progress.ts";
import { PLAN_TURN } from "./turns.ts";

// A plan says what is left of a run, or of a part of it. It is a function of the journals, and writes nothing.

/** The turns may be taken in any order, `concurrency` at a time. */
export type Ready = { type: "ready"; turns: string[]; concurrency: number };
export type Failed = { type: "failed"; turn: string; outcome: "failed" | "workers_failed" };
/** Nothing can be done until a person answers. `turn` is one of those that wait. */
type Waiting = { type: "waiting"; turn: string };
export type Plan = Ready | Failed | Waiting | { type: "done" };

/** A run, or one of its child runs. The names of its turns start with `prefix`. */
export type Subrun = { prefix: string; protocol: Protocol };

/** Enough to find what a turn of the subrun gave. */
export type Reading = Subrun & { progress: Progress };

export type PlanContext = Reading & {
  storage: Storage;
  run: RunRecord;
  planOf(subrun: Subrun): Promise<Plan>;
};

/** What a strategy is given for one task of its state machine. The protocol and input are those of the turn's subrun. */
export type StepContext = TaskContext &
  PlanContext & {
    workspace: Workspace;
    input: Record<string, unknown>;
    /** Edges of the revision that the draft already lacked when the run began. */
    staleEdges: string[];
    /** Whether the run may have other turns at work. */
    mayFanOut: boolean;
  };

export const DONE: Plan = { type: "done" };

/** Ends a worker's iteration of a fan-out. Anywhere else it leads straight to the planning step. */
export const TO_PLAN: Transition = { outcome: "next", turn: PLAN_TURN };

export function ready(turn: string): Ready {
  return { type: "ready", turns: [turn], concurrency: 1 };
}

/**
 * A failure is tried again after a resume. So is an outage in a measured run, which is not its team's failure, and
 * a replay's difference, whose turn must stop the run even where a failure would be passed over.
 */
function isRetried(run: RunRecord, { round, code }: EntryOf<"failure">): boolean {
  return round < run.round || code === REPLAY_DIFFERS || (isMeasured(run) && OUTAGE_CODES.includes(code));
}

export function planAfter(run: RunRecord, turn: string, last: Entry | undefined): Plan {
  if (isFinal(last)) return DONE;
  return last?.type === "failure" && !isRetried(run, last) ? { type: "failed", turn, outcome: "failed" } : ready(turn);
}

export async function planTurn({ storage, run, progress }: PlanContext, turn: string): Promise<Plan> {
  const last = await progress.last(turn);
  const requests = last?.type === "waiting" ? await getRequestRecords(storage, last.requests) : undefined;
  return requests?.every((request) => request?.state === "open")
    ? { type: "waiting", turn }
    : planAfter(run, turn, last);
}

/** The plan of parts that don't depend on each other, of which `limit` may be at work at once. One failure fails it. */
export function sideBySide(parts: Plan[], limit: number): Plan {
  const open = parts.filter((part) => part.type === "ready");
  const failed = parts.find((part) => part.type === "failed");
  if (failed || open.length <= 1) return failed ?? open[0] ?? parts.find((part) => part.type === "waiting") ?? DONE;
  if (open.every(({ turns }) => turns.length === 1)) {
    return { type: "ready", turns: open.flatMap(({ turns }) => turns), concurrency: limit };
  }
  // A fan-out has one limit. To keep each part's own, none gets more turns than it may run at once.
  const turns = open.slice(0, limit).flatMap((part) => part.turns.slice(0, part.concurrency));
  return { type: "ready", turns, concurrency: Math.min(turns.length, MAX_CONCURRENCY) };
}
