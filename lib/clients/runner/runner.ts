import type { Config } from "./config.ts";
import { fitted } from "./filing.ts";
import { type Filing, messageOf, unable } from "./job.ts";
import { underLease } from "./lease.ts";
import { isTransient, type LeasedJob, Pool, type Requester, statusOf } from "./pool.ts";
import { describeOrder, describeReport } from "./progress.ts";
import { doJob } from "./work.ts";

export type RunnerOptions = {
  api: Requester;
  config: Config;
  env: NodeJS.ProcessEnv;
  stop: AbortSignal;
  terminal: { note(line: string): void; warn(line: string): void };
};

/** Takes the pool's jobs, one at a time, until it is stopped or its key is refused. */
export async function serveJobs(options: RunnerOptions): Promise<void> {
  const { api, config, stop, terminal } = options;
  const pool = new Pool(api, config, (text) => terminal.warn(text));
  let idleTries = 0;
  while (!stop.aborted) {
    const job = await pool.claim(stop).catch((error: unknown) => (isTransient(error) ? null : Promise.reject(error)));
    if (job) {
      await underLease(pool, job, { seconds: config.leaseSeconds, stop }, (signal) => see(pool, job, options, signal));
      idleTries = 0;
    }
    await pool.backOff(idleTries++, stop);
  }
}

/** Sees one job through. One that is dropped goes on offer again when its lease ends. */
async function see(pool: Pool, job: LeasedJob, options: RunnerOptions, signal: AbortSignal): Promise<void> {
  const { config, env, terminal } = options;
  const label = describeOrder(job.order);
  terminal.note(`${label}: started`);
  try {
    const filing = await doJob(job, config, env, signal);
    if (!filing) throw signal.reason;
    terminal.note(`${label}: ${describeReport((await file(pool, job, filing, signal)).report)}`);
  } catch (error) {
    terminal.warn(`${label}: dropped, as ${messageOf(error)}`);
  }
}

/** A report that the API can't take would be made again at every expiry, so the run is paused with the reason. */
async function file(pool: Pool, job: LeasedJob, filing: Filing, signal: AbortSignal): Promise<Filing> {
  try {
    await pool.report(job, filing, signal);
    return filing;
  } catch (error) {
    if (![400, 413, 422].includes(statusOf(error) ?? 0)) throw error;
    const excuse = fitted({ report: unable("runner_failed", `its report was refused: ${messageOf(error)}`), log: "" });
    await pool.report(job, excuse, signal);
    return excuse;
  }
}
