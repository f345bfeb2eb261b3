import type { Command } from "./config.ts";
import type { JobContext } from "./job.ts";
import { type Exit, runProcess } from "./process.ts";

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
