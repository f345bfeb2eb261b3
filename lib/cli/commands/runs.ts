import type { Command } from "commander";
import type { Run } from "../../client/index.ts";
import { type Pairs, pairs } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { tracing } from "../failure.ts";
import { type InputOptions, readInputs, traceInput, withInputOptions } from "../files/inputs.ts";
import { readProtocolFile } from "../files/protocol-file.ts";
import { type Launch, launchRun } from "../follow/follow.ts";
import { publishFile } from "../publishing.ts";
import { inStyleOf } from "../text/run.ts";

type RunOptions = InputOptions & { model?: string; tag?: Pairs; detach?: boolean };

const DETACH = "print the run's id, and leave it going in the background";

export function runCommands(program: Command, cli: Cli): void {
  program.commandsGroup("Runs:");
  withInputOptions(program.command("run <file>"))
    .description("run a protocol file, and print the answer")
    .option("--model <ref>", "use this <connection>/<model id> for every node and critic")
    .option("--tag <name:value>", "tag the run; repeatable", pairs(":"))
    .option("--detach", DETACH)
    .action(async (path: string, options: RunOptions) => void (await runFile(cli, path, options)));
  program
    .command("resume <run>")
    .description("carry on a paused, failed or interrupted run")
    .option("--detach", DETACH)
    .action((id: string, options: { detach?: boolean }) => resume(cli, id, options));
  program
    .command("cancel <run>")
    .description("stop a run for good")
    .action((id: string) => cancel(cli, id));
}

/** Runs the file as it stands, and moves neither the draft nor the live revision. */
export async function runFile(cli: Cli, path: string, options: RunOptions): Promise<Run> {
  const file = await readProtocolFile(path, options.model);
  const input = await readInputs(file.document, options);
  // The first request settles which process carries the run, so --detach must be known before it.
  cli.connect({ detach: options.detach });
  const { revision } = await publishFile(cli, file, { live: false });
  const body = { protocol: file.name, revision, input, tags: Object.fromEntries(options.tag ?? []) };
  const start: Launch = (client, header) => client.POST("/v1/runs", { params: { header }, body });
  return tracing(traceInput, launchRun(cli, start, options));
}

async function resume(cli: Cli, id: string, options: { detach?: boolean }): Promise<void> {
  const carryOn: Launch = (client, header) => client.POST("/v1/runs/{id}/resume", { params: { path: { id }, header } });
  await launchRun(cli, carryOn, options);
}

async function cancel(cli: Cli, id: string): Promise<void> {
  const params = { path: { id } };
  const run = await cli.connect().request((client) => client.POST("/v1/runs/{id}/cancel", { params }));
  cli.result(run, [[id, run.status === "cancelled" ? " is " : " had already ended: ", inStyleOf(run.status)]]);
}
