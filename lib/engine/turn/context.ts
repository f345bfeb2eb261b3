import { LRUCache } from "lru-cache";
import type { DataEngine } from "../../data/workspace/engine.ts";
import type { Workspace } from "../../data/workspace/workspace.ts";
import type { Platform } from "../../platform/platform.ts";
import type { AnswerRule } from "../../protocol/answers.ts";
import type { ChildCap } from "../../providers/budget/holds.ts";
import { resolveConnection } from "../../providers/connection/registry.ts";
import type { Connection } from "../../providers/connection/schema.ts";
import type { Entry, EntryOf } from "../../store/entries.ts";
import type { Journal } from "../../store/journal.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Assignment } from "./assignment.ts";

/** What each of a turn's actions works with. */
export type TurnContext = Assignment & {
  platform: Platform;
  run: RunRecord;
  journal: Journal;
  capUsd: number | undefined;
  childCaps?: ChildCap[];
  /** In an experiment, these answer in place of people. */
  answers?: AnswerRule[];
  /** Only a protocol's run has one. */
  workspace?: Workspace;
  engine: DataEngine | undefined;
  /** Aborts once the run is cancelled, or has passed to another execution. */
  stopped: AbortSignal;
  /** Journals facts, unless a duplicate task has already recorded that step. Safe to call concurrently. */
  record(...facts: Entry[]): Promise<void>;
};

export type FaultEntry = EntryOf<"fault">;

export function recordFault(
  { platform, run, journal, record }: TurnContext,
  fault: Pick<FaultEntry, "kind" | "code" | "message"> & Partial<FaultEntry>,
): Promise<void> {
  platform.log.warn("A call gave no reply", { runId: run.id, turn: journal.turn, code: fault.code });
  return record({ type: "fault", epoch: run.epoch, durationMs: 0, waitMs: 0, ...fault });
}

// Cached per execution, so a run that starts or resumes after a key was replaced never uses the old one.
const connections = new LRUCache<string, Connection>({ max: 256, ttl: 30_000 });

/** The named connection with its secrets, or a sentence on why it can't be used. */
export async function connectionFor<Kind extends Connection>(
  { platform, run }: Pick<TurnContext, "platform" | "run">,
  name: string,
  isKind: (connection: Connection) => connection is Kind,
): Promise<Kind | string> {
  const key = `${run.id} ${run.createdAt} ${run.epoch} ${name}`;
  const connection = connections.get(key) ?? (await resolveConnection(platform, name));
  if (typeof connection === "string") return connection;
  if (!connections.has(key)) connections.set(key, connection);
  const { type } = connection;
  return isKind(connection) ? connection : `The connection "${name}" now has the type ${type}, which can't serve this`;
}

/** Runs `work` under a signal that aborts after `ms`, or when the turn is stopped. */
export async function withDeadline<T>(
  { platform: { clock }, stopped }: TurnContext,
  ms: number,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<{ outcome: T; durationMs: number }> {
  const started = clock.now();
  const deadline = new AbortController();
  const cancel = clock.after(ms, () => deadline.abort());
  const outcome = await work(AbortSignal.any([stopped, deadline.signal])).finally(cancel);
  // A timer can fire a little early, and time that has run out must not seem to have some left.
  return { outcome, durationMs: Math.max(Math.round(clock.now() - started), deadline.signal.aborted ? ms : 0) };
}
