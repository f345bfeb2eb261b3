import { type Event, eventId } from "../../store/events.ts";
import { type Actor, formatOf } from "../../store/record.ts";
import { isContinuable, isMeasured, subjectOf } from "../../store/run-traits.ts";
import type { RunError, RunRecord, RunStatus } from "../../store/runs.ts";
import { OUTAGE_CODES } from "../turn/retry.ts";

/** The code of a pause that ends by itself when a request is answered. */
export const NEEDS_ANSWER = "needs_answer";

const PLATFORM_CODES = [...OUTAGE_CODES, "internal_error", "execution_died", "interrupted"];

/**
 * The run once it has stopped, with the event that says so in its outbox, and its work since the last stop due to be
 * traced. A measured run sends no event, and a replay neither.
 */
export function stoppedRun(run: RunRecord, status: RunStatus, error?: RunError): RunRecord {
  const stoppedAt = new Date().toISOString();
  const event: Event = {
    id: eventId(run.id, run.createdAt, run.epoch, status),
    type: status === "paused" ? "run.paused" : "run.finished",
    timestamp: stoppedAt,
    data: {
      runId: run.id,
      status,
      ...subjectOf(run),
      code: error?.code,
      node: error?.node ?? undefined,
      tags: Object.fromEntries(run.tags),
    },
  };
  const outbox = isMeasured(run) || run.reuse?.strict ? undefined : [...(run.outbox ?? []), event];
  const stretch = { after: run.lastStopAt, until: stoppedAt, status, code: error?.code };
  // An untraced run that is continued with a collector in place is then traced from its start.
  const isTraced = !run.reuse?.strict && !run.isUntraced;
  const tracing = isTraced && { lastStopAt: stoppedAt, stretches: [...(run.stretches ?? []), stretch] };
  return { ...run, status, error, stoppedAt, summary: undefined, outbox, ...tracing };
}

/** Whether the run failed through no fault of its team: a provider, a tool server or Consort let it down. */
export function isPlatformFailure({ status, error }: RunRecord): boolean {
  return status === "failed" && PLATFORM_CODES.includes(error?.code ?? "");
}

/** A measured run gets no second try at what its team got wrong, as that would inflate its score. */
export function isResumable(run: RunRecord): boolean {
  if (run.reuse?.strict) return false;
  if (run.status === "paused") return true;
  return isMeasured(run) ? isContinuable(run) && isPlatformFailure(run) : run.status === "failed";
}

/** A stopped run, ready for a new execution over its journals. */
export function reopenedRun(run: RunRecord, resumedBy: Actor, isNewRound = false): RunRecord {
  const now = new Date();
  const idleMs = now.getTime() - Date.parse(run.stoppedAt ?? now.toISOString());
  const wasCutShort = isMeasured(run) && run.status !== "paused";
  return {
    ...run,
    ...(wasCutShort && { format: formatOf(true), idleSeconds: (run.idleSeconds ?? 0) + idleMs / 1000 }),
    // A paused run has kept its place on its thread. A failed one has lost it.
    ...(run.thread && run.status === "failed" && { thread: { ...run.thread, isQueued: true } }),
    status: "pending",
    epoch: run.epoch + 1,
    round: run.round + (isNewRound || (run.status === "failed" && !isMeasured(run)) ? 1 : 0),
    deaths: 0,
    resumedBy,
    resumedAt: now.toISOString(),
    resumeNote: undefined,
    cancelledBy: undefined,
    error: undefined,
    stoppedAt: undefined,
    summary: undefined,
  };
}
