import type { Command } from "./config.ts";
import type { JobContext } from "./job.ts";
import { type Exit, runProcess } from "./process.ts";

/** Runs a command line of the runner's own configuration, and logs what it printed. */
export async function runCommand(
  { env, signal, log }: JobContext,
  name: string,
  { run, timeoutSeconds }: Command,
  cwd: string,
  input?: string,
): Promise<Exit> {
  const ended = await runProcess(run, { cwd, env, input, timeoutSeconds, signal });
  log(`${ended.output.trimEnd()}\n[${name} ${ended.ending}]`.trimStart());
  return ended;
}
