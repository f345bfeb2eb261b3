import { existsSync } from "node:fs";
import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { codeOf, refusal, usageFailure } from "../failure.ts";
import { withSignals } from "../signals.ts";

export function backupCommand(program: Command, cli: Cli): void {
  program
    .commandsGroup("Administration:")
    .command("backup")
    .description("write the data folder to a .tar.gz file, even while it is served")
    .argument("<file>", "a new file; it will hold every key and secret")
    .action((file: string) => backup(cli, resolve(file)));
}

async function backup(cli: Cli, file: string): Promise<void> {
  const { folder } = cli;
  if (cli.env.CONSORT_URL?.trim()) {
    throw usageFailure("A backup is of a local data folder, and CONSORT_URL is set. Unset it to back one up.");
  }
  if (!existsSync(join(folder, "secrets.json"))) throw refusal(404, `${folder} is not a data folder`);
  if (existsSync(file)) throw refusal(409, `${file} exists. Name a new file, so that a backup never replaces another.`);

  const { backUp, isConverted } = await import("../../../hosts/local/backup.ts");
  // Opening a folder of an earlier release converts it.
  if (!isConverted(folder)) await cli.connect().kind();
  if (!isConverted(folder)) throw refusal(409, `An earlier release is serving ${folder}. Stop it first.`);
  await withSignals(["SIGINT", "SIGTERM"], (stop) => backUp(folder, file, stop)).catch((error: unknown) => {
    throw error instanceof Error && codeOf(error) ? refusal(500, `No backup was made: ${error.message}`) : error;
  });

  const { size: bytes } = await stat(file);
  cli.result({ file, bytes }, [`Backed up ${folder} to ${file}. It holds every key and secret, so keep it private.`]);
}
