import type { Measure } from "../../platform/metrics.ts";
import type { Platform } from "../../platform/platform.ts";
import { readEndPage } from "../../store/journal.ts";
import { changeRunRecord, deleteRunRecords, type RunError, type RunRecord } from "../../store/runs.ts";
import { jobError } from "../job/queue.ts";
import { replayEndError } from "../reuse/replay-end.ts";
import { NO_ANSWER } from "../strategy/child.ts";
import type { Cursor } from "../strategy/cursor.ts";
import { nodeOfTurn } from "../strategy/turns.ts";
import { isActive, isCurrent } from "../turn/watch.ts";
import { startExecution } from "./execution.ts";
import type { RunPlatform } from "./kind.ts";
import { settleRun } from "./settle.ts";
import { stoppedRun } from "./stop.ts";

const MEASURES: Partial<Record<Cursor["outcome"], Parameters<Measure>[0]>> = {
  done: { RunsCompleted: 1 },
  failed: { RunsFailed: 1 },
  outage: { RunsFailed: 1 },
  workers_failed: { RunsFailed: 1 },
  paused: { RunsPaused: 1 },
  crashed: { RunsFailed: 1, InternalErrors: 1 },
};

/** The last task of every execution. Only the current one can change the run's status. */
export async function finishRun(platform: RunPlatform, cursor: Cursor): Promise<void> {
  const run = await changeRunRecord(platform, cursor.runId, async (now) => {
    const next = isCurrent(now, cursor.epoch) ? await concludedRun(platform, now, cursor) : undefined;
    const differs = next && !isActive(next) && (await replayEndError(platform, next));
    return differs ? stoppedRun(now, "failed", differs) : next;
  });
  if (cursor.outcome === "handover" || run?.epoch === cursor.epoch + 1) await startExecution(platform, run);

  // Settled even if it was before: a reply may have been stored since, and it is billed.
  const settled = await settleRun(platform, cursor.runId);
  // That late reply must not outlive a run that was deleted meanwhile.
  if (!settled) return deleteRunRecords(platform, cursor.runId);
  if (!isActive(settled)) platform.stops?.emit(settled.id);
  await (await platform.observerOf(settled))?.onExecutionEnd(platform, settled);
  const measured =
    settled.status === "cancelled" || settled.reuse?.strict
      ? undefined
      : MEASURES[settled.error?.code === NO_ANSWER.code ? "failed" : cursor.outcome];
  if (measured) platform.measure(measured);
  platform.log.info("An execution ended", {
    runId: settled.id,
    epoch: cursor.epoch,
    outcome: cursor.outcome,
    status: settled.status,
    code: settled.error?.code,
  });
}

async function concludedRun(platform: RunPlatform, run: RunRecord, cursor: Cursor): Promise<RunRecord | undefined> {
  if (cursor.outcome === "paused" && cursor.job) {
    const error = await jobError(platform, cursor.job);
    return error ? stoppedRun(run, "paused", error) : { ...run, epoch: run.epoch + 1 };
  }
  const conclusion = await (await platform.kindOf(run)).conclude(platform, run, cursor);
  if (conclusion === "go_on") return { ...run, epoch: run.epoch + 1 };
  if (conclusion) return stoppedRun(run, conclusion.status, conclusion.error);
  switch (cursor.outcome) {
    case "handover":
      return { ...run, epoch: run.epoch + 1 };
    case "failed":
    case "paused":
      return stoppedRun(run, cursor.outcome, await causeOf(platform, cursor));
    case "outage":
    case "differs":
      return stoppedRun(run, "failed", await causeOf(platform, cursor));
    case "capped":
      return stoppedRun(run, "limit_reached", await causeOf(platform, cursor));
    case "workers_failed": {
      const { message, node } = await causeOf(platform, cursor);
      return stoppedRun(run, "failed", {
        code: "workers_failed",
        message: `Every worker failed. The first: ${message}`,
        node,
      });
    }
    case "stopped":
      return undefined;
    default: {
      const message = "A step kept failing inside Consort; its log has the cause. Resume the run to try again.";
      return stoppedRun(run, "failed", { code: "internal_error", message, node: nodeOfTurn(cursor.turn) || null });
    }
  }
}

async function causeOf(platform: Platform, { runId, turn }: Cursor): Promise<RunError> {
  const node = nodeOfTurn(turn);
  const last = (await readEndPage(platform, runId, turn, "last")).at(-1);
  if (last?.type === "failure" || last?.type === "fault") return { code: last.code, message: last.message, node };
  // A duplicate task got its reply after the first had given up.
  return { code: "interrupted", message: "A call failed, though a later try succeeded. Resume the run.", node };
}
