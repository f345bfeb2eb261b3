import type { Command } from "commander";
import type { Run } from "../../client/index.ts";
import { noteNotPassedOn } from "../../client/overtaken.ts";
import { nonEmpty, type Pairs, pairs, threadName } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { traceErrors, usageFailure } from "../failure.ts";
import { type InputOptions, readInputs, traceInput, withInputOptions } from "../files/inputs.ts";
import { readProtocolFile } from "../files/protocol-file.ts";
import { type Launch, launchRun } from "../follow/follow.ts";
import { cancelSweep, resumeRequest } from "../follow/sweep.ts";
import { publishFile } from "../publishing.ts";
import { traceToFlag } from "../sweep-flags.ts";
import { runStatusText, statusText } from "../text/run.ts";
import { sweepStatusText } from "../text/sweep.ts";
import { styled } from "../text/text.ts";
import { runSweep } from "./sweep.ts";

type RunOptions = InputOptions & { model?: string; tag?: Pairs; thread?: string; detach?: boolean };
type ResumeOptions = { note?: string; detach?: boolean };

const SWEEP_PREFIX = "swp_";
export const DETACH = "print the id, and leave it going in the background";

export function runCommands(program: Command, cli: Cli): void {
  program.commandsGroup("Runs:");
  withInputOptions(program.command("run <file>"))
    .description("run a protocol file, and print the answer")
    .option("--model <ref>", "use this <connection>/<model id> for every node and critic")
    .option("--tag <name:value>", "tag the run; repeatable", pairs(":"))
    .option("--thread <name>", "run it as the next message on this thread", threadName)
    .option("--detach", DETACH)
    .action(async (path: string, options: RunOptions) => void (await runFile(cli, path, options)));
  program
    .command("resume <id>")
    .description("carry on a paused, failed or interrupted run or sweep")
    .option("--note <text>", "tell the agent that was blocked what has changed", nonEmpty)
    .option("--detach", DETACH)
    .action((id: string, options: ResumeOptions) => resume(cli, id, options));
  program
    .command("cancel <id>")
    .description("stop a run or a sweep for good")
    .action((id: string) => cancel(cli, id));
}

/** Runs the file without changing the draft or the live revision. */
export async function runFile(cli: Cli, path: string, options: RunOptions): Promise<Run> {
  const file = await readProtocolFile(path, options.model);
  const input = await readInputs(file.document, options);
  // The first request decides which process executes the run, so --detach must be known before it.
  cli.connect({ detach: options.detach });
  const { revision } = await publishFile(cli, file, { live: false });
  const body = {
    protocol: file.name,
    revision,
    input,
    thread: options.thread,
    tags: Object.fromEntries(options.tag ?? []),
  };
  const start: Launch = (client, header) => client.POST("/v1/runs", { params: { header }, body });
  return traceErrors(traceInput, launchRun(cli, start, options));
}

async function resume(cli: Cli, id: string, options: ResumeOptions): Promise<void> {
  const { note } = options;
  if (id.startsWith(SWEEP_PREFIX) && note !== undefined) throw usageFailure("--note is for a run, not a sweep");
  if (id.startsWith(SWEEP_PREFIX)) return runSweep(cli, resumeRequest(id), options);
  const launch: Launch = async (client, header) => {
    const reply = await client.POST("/v1/runs/{id}/resume", { params: { path: { id }, header }, body: { note } });
    const warning = reply.data && noteNotPassedOn(reply.data, note);
    if (warning) cli.terminal.note(styled("yellow", warning));
    return reply;
  };
  await traceErrors(
    (problem) => (problem.path === "note" ? traceToFlag(problem) : problem),
    launchRun(cli, launch, options),
  );
}

async function cancel(cli: Cli, id: string): Promise<void> {
  const params = { path: { id } };
  const work = id.startsWith(SWEEP_PREFIX)
    ? await cancelSweep(cli, id)
    : await cli.connect().request((client) => client.POST("/v1/runs/{id}/cancel", { params }));
  if (work.status === "cancelled") return cli.result(work, [[id, " is ", statusText(work.status)]]);
  cli.result(work, [[id, " had already ended: ", "experiment" in work ? sweepStatusText(work) : runStatusText(work)]]);
}
