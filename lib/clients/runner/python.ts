import { mkdtemp, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { httpFetch } from "../../base/http/fetch.ts";
import { endOf, startOf } from "../../base/phrases.ts";
import type { Order } from "../../store/job-orders.ts";
import { type JobReport, unable } from "./job.ts";
import { childEnvironment, type Exit, runProcess } from "./process.ts";
import { FILES, HARNESS_SOURCE } from "./python-harness.ts";

export type ScriptOrder = Extract<Order, { type: "script" }>;
export type PythonOptions = { python: readonly string[]; env: NodeJS.ProcessEnv; signal?: AbortSignal };
type Done = { report: JobReport; log: string };

/** A request holds 2 MB: this, plus a log whose bytes may each take six in JSON. */
const MAX_RESULT_BYTES = 1_500_000;
const MAX_LOG_BYTES = 50_000;
/** Python escapes all but ASCII, which makes a text three times as long at most. */
const MAX_OUTCOME_BYTES = 4 * MAX_RESULT_BYTES;
const MAX_TEXT = 4000;
const DOWNLOAD_TRIES = 3;
const DOWNLOAD_MS = 240_000;

const outcomeSchema = z.union([z.object({ fault: z.string(), trace: z.string() }), z.object({ value: z.unknown() })]);

/** Runs a script's `main` in a temporary folder. Once `signal` aborts, it rejects with its reason. */
export async function runPython(order: ScriptOrder, { python, env, signal }: PythonOptions): Promise<Done> {
  const folder = await mkdtemp(join(tmpdir(), "consort-python-"));
  try {
    const failure = await download(order.argument, join(folder, FILES.argument), signal);
    if (failure !== undefined)
      return { report: unable("runner_failed", `The script's input could not be downloaded: ${failure}`), log: "" };
    await writeFile(join(folder, FILES.script), order.code);
    await writeFile(join(folder, FILES.harness), HARNESS_SOURCE);

    const ended = await runProcess([...python, FILES.harness], {
      cwd: folder,
      env: { ...childEnvironment(env), PYTHONUNBUFFERED: "1", PYTHONUTF8: "1" },
      timeoutSeconds: order.timeoutSeconds,
      maxBytes: MAX_LOG_BYTES,
      signal,
    });
    return { report: await reportOn(ended, join(folder, FILES.outcome), python.join(" "), order), log: ended.output };
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Returns the error, if every try failed. The URL is a credential, so it is not quoted. */
async function download(url: string, file: string, signal?: AbortSignal): Promise<string | undefined> {
  let failure: string | undefined;
  for (let tries = 0; tries < DOWNLOAD_TRIES; tries++) {
    try {
      await sleep(tries * 1000, undefined, { signal });
      const signals = [AbortSignal.timeout(DOWNLOAD_MS), ...(signal ? [signal] : [])];
      const response = await httpFetch(url, { signal: AbortSignal.any(signals) });
      const bytes = Buffer.from(await response.arrayBuffer());
      if (response.ok) return await writeFile(file, bytes).then(() => undefined);
      failure = `the server answered ${response.status}`;
      if (response.status < 500) break;
    } catch (error) {
      signal?.throwIfAborted();
      failure = String(error instanceof Error && error.cause instanceof Error ? error.cause : error);
    }
  }
  return failure;
}

async function reportOn(ended: Exit, file: string, program: string, order: ScriptOrder): Promise<JobReport> {
  const { size } = (await stat(file).catch(() => undefined)) ?? {};
  if (size) return size > MAX_OUTCOME_BYTES ? tooLarge(size) : reportOf(await readFile(file, "utf8"));
  if (ended.status === "timed_out") {
    const message = `The script was stopped after ${order.timeoutSeconds} s; look for an endless loop, or raise timeoutSeconds`;
    return { type: "script_error", code: "script_timeout", message };
  }
  if (size === 0) return failed(`Python ${ended.ending} before main returned`);
  const said = endOf(ended.output, MAX_TEXT).trim();
  return unable(
    "runner_failed",
    `The Python interpreter ${program} ${ended.ending}, and ran no script${said && `: ${said}`}`,
  );
}

function reportOf(text: string): JobReport {
  const outcome = outcomeSchema.parse(JSON.parse(text));
  if ("fault" in outcome)
    return failed(`${startOf(outcome.fault, MAX_TEXT)}\n${endOf(outcome.trace, MAX_TEXT)}`.trimEnd());
  const bytes = Buffer.byteLength(JSON.stringify(outcome.value));
  return bytes > MAX_RESULT_BYTES ? tooLarge(bytes) : { type: "value", value: outcome.value };
}

function tooLarge(bytes: number): JobReport {
  return failed(`main returned ${bytes} bytes of JSON; the most it may return is ${MAX_RESULT_BYTES}`);
}

function failed(message: string): JobReport {
  return { type: "script_error", code: "script_failed", message };
}
