import { on } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { Limits, ScriptOutcome } from "../workspace/engine.ts";
import { MEMORY_MB, messageSchema, type ScriptTask, startWorker, type WorkerResult } from "./worker.ts";

const DEFAULT_MAX_RESULT_BYTES = 2 * 1024 * 1024;
const ITEMS_PER_PIECE = 200;

export interface ScriptLimits extends Limits {
  maxResultBytes?: number;
}

/** Calls the `main` that `code` defines, in QuickJS with no access to the host. Its thread has ended on return. */
export async function runScript(code: string, argument: object, limits: ScriptLimits): Promise<ScriptOutcome> {
  if (limits.signal.aborted) return { type: "aborted" };
  const { maxResultBytes = DEFAULT_MAX_RESULT_BYTES } = limits;
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  const timer = setTimeout(stop, limits.timeoutMs);
  limits.signal.addEventListener("abort", stop);
  try {
    const pieces = await piecesOf(argument, stopping.signal);
    return outcomeOf(await runTask({ code, calls: [pieces], maxResultBytes }, stopping.signal), maxResultBytes);
  } catch (error) {
    if (limits.signal.aborted) return { type: "aborted" };
    if (stopping.signal.aborted) return timedOut(limits.timeoutMs);
    throw error;
  } finally {
    clearTimeout(timer);
    limits.signal.removeEventListener("abort", stop);
  }
}

/** Splits large arrays into batches: one JSON text would block this thread and fill the script's memory. */
async function piecesOf(argument: object, signal: AbortSignal): Promise<string[]> {
  const pieces: string[] = [];
  for (const [key, value] of Object.entries(argument)) {
    if (Array.isArray(value) && value.length > ITEMS_PER_PIECE) {
      for (let start = 0; start < value.length; start += ITEMS_PER_PIECE) {
        pieces.push(JSON.stringify([key, value.slice(start, start + ITEMS_PER_PIECE)]));
        await setImmediate(undefined, { signal });
      }
    } else if (value !== undefined) {
      pieces.push(JSON.stringify([key, value]));
    }
  }
  return pieces;
}

async function runTask(task: ScriptTask, signal: AbortSignal): Promise<WorkerResult> {
  const worker = startWorker(task);
  // A thread that fails while it is being stopped must not take the process with it.
  worker.on("error", () => {});
  try {
    for await (const [sent] of on(worker, "message", { signal })) {
      const message = messageSchema.parse(sent);
      if (message.type !== "started") return message;
    }
    throw new Error("The script's thread gave no outcome");
  } finally {
    await worker.terminate();
  }
}

export function outcomeOf(result: WorkerResult, maxResultBytes: number): ScriptOutcome {
  switch (result.type) {
    case "returned":
      return { type: "value", value: JSON.parse(result.json), logs: result.logs };
    case "threw":
      return { type: "error", code: "script_failed", message: result.message };
    case "too_large": {
      const message = `main returned ${result.bytes} bytes of JSON; the most it may return is ${maxResultBytes}`;
      return { type: "error", code: "script_failed", message };
    }
    case "out_of_memory": {
      const message = `The script was stopped because it needed more than ${MEMORY_MB} MB of memory, its input included`;
      return { type: "error", code: "script_memory", message };
    }
  }
}

export function timedOut(timeoutMs: number): ScriptOutcome {
  const message = `The script was stopped after ${timeoutMs / 1000} s; look for an endless loop, or raise timeoutSeconds`;
  return { type: "error", code: "script_timeout", message };
}
