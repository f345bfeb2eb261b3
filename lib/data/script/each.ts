import { on } from "node:events";
import type { Limits, ScriptOutcome } from "../workspace/engine.ts";
import { outcomeOf, timedOut } from "./run.ts";
import { messageSchema, startWorker } from "./worker.ts";

const MAX_RESULT_BYTES = 64 * 1024;

/**
 * Calls `main` with each argument in turn, and yields one outcome for each until the signal aborts. The calls share a
 * thread, which is slow to start, and nothing else: each has a new QuickJS and its own time limit.
 */
export async function* runScriptOnEach(code: string, given: object[], limits: Limits): AsyncGenerator<ScriptOutcome> {
  const calls = given.map((argument) => Object.entries(argument).map((entry) => JSON.stringify(entry)));
  while (calls.length > 0 && !limits.signal.aborted) {
    for await (const outcome of runOnOneThread(code, [...calls], limits)) {
      calls.shift();
      yield outcome;
    }
  }
}

/** Ends early if a call ends the thread. */
async function* runOnOneThread(code: string, calls: string[][], limits: Limits): AsyncGenerator<ScriptOutcome> {
  const worker = startWorker({ code, calls, maxResultBytes: MAX_RESULT_BYTES });
  // A thread that fails while it is being stopped must not take the process with it.
  worker.on("error", () => {});
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  limits.signal.addEventListener("abort", stop);
  let timer: NodeJS.Timeout | undefined;
  let done = 0;
  try {
    for await (const [sent] of on(worker, "message", { signal: stopping.signal })) {
      const message = messageSchema.parse(sent);
      clearTimeout(timer);
      // After the next poll, so that a stall of this thread isn't taken for a slow script.
      const armed = setTimeout(() => setImmediate(() => timer === armed && stop()), limits.timeoutMs);
      timer = armed;
      if (message.type === "started") continue;
      // Earlier calls hold some of the memory, so only a thread's first call can be blamed.
      if (message.type === "out_of_memory" && done > 0) return;
      yield outcomeOf(message, MAX_RESULT_BYTES);
      if (++done === calls.length || message.type === "out_of_memory") return;
    }
  } catch (error) {
    if (limits.signal.aborted) return;
    if (stopping.signal.aborted) yield timedOut(limits.timeoutMs);
    else if (timer === undefined) throw error;
    else if (done === 0) yield { type: "error", code: "script_failed", message: "InternalError in the script" };
  } finally {
    clearTimeout(timer);
    limits.signal.removeEventListener("abort", stop);
    await worker.terminate();
  }
}
