import { z } from "zod";
import { endOf } from "../../base/phrases.ts";
import type { Interpreter } from "../../data/workspace/engine.ts";
import type { Storage } from "../../platform/platform.ts";
import { readBody } from "../../store/body.ts";
import { writeJobArgument } from "../../store/jobs.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Transition } from "../strategy/cursor.ts";
import { awaitJob, jobId } from "./queue.ts";

const MAX_LOG_LINES = 200;
const MAX_LOG_CHARACTERS = 50_000;

/** Unwinds a computation whose script is with a runner. It is done again, from the start, when the report is in. */
export class JobPending extends Error {
  override readonly name = "JobPending";

  constructor(readonly transition: Transition) {
    super("A runner has yet to report");
  }
}

type Script = {
  id: string;
  run: RunRecord;
  node: string;
  pool: string;
  timeoutSeconds: number;
  onReport(runner: string): void;
};

/** A script is run again only after its node has failed, and not because the run has. */
export function scriptJobId(run: RunRecord, turn: string, failures: number): string {
  return jobId(run.id, run.createdAt, turn, failures);
}

/** Runs a node's Python on a runner, which is sent the code and the argument, and nothing else. */
export function pythonOnRunner(
  storage: Storage,
  { id, run, node, pool, timeoutSeconds, onReport }: Script,
): Interpreter {
  return async (code, argument) => {
    const awaited = await awaitJob(storage, run, {
      id,
      pool,
      node,
      type: "script",
      async order() {
        const key = await writeJobArgument(storage, run.id, id, argument);
        return { type: "script", language: "python", code, argument: key, timeoutSeconds };
      },
    });
    if ("outcome" in awaited) throw new JobPending(awaited);

    const { report, runner, job } = awaited;
    onReport(runner);
    if (report.type === "script_error") return { type: "error", code: report.code, message: report.message };
    const log = job.log === undefined ? "" : await readBody(storage.blobs, job.log, z.string());
    const logs = endOf(log, MAX_LOG_CHARACTERS).split("\n").filter(Boolean).slice(-MAX_LOG_LINES);
    return { type: "value", value: report.value, logs };
  };
}
