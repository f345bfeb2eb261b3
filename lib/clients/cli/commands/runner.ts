import type { Command } from "commander";
import { nonEmpty } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import type { RunnerOptions } from "./runner-start.ts";

export function runnerCommand(program: Command, cli: Cli): void {
  program
    .commandsGroup("Backlogs and parks:")
    .command("runner")
    .description("do a pool's jobs on this machine: stories in a git repository, and Python scripts")
    .option("--config <file>", "what it may run", nonEmpty, "consort-runner.yaml")
    .option("--allow-scripts", "run the Python that protocols send, with no sandbox")
    .option("--quiet", "print when jobs start and end, but not their output")
    .action(async (options: RunnerOptions) => (await import("./runner-start.ts")).startRunner(cli, options));
}
