import type { Command } from "commander";
import { nonEmpty } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { download } from "../files/download.ts";

export function exportCommands(program: Command, cli: Cli): void {
  program
    .commandsGroup("Runs:")
    .command("export")
    .description("save a run to a file, to reuse or replay it elsewhere")
    .command("run")
    .description("save a stopped run's inputs, prompts and replies, with no key and no dataset")
    .argument("<run>", "a run's id", nonEmpty)
    .requiredOption("--out <file>", "where to save it", nonEmpty)
    .action((id: string, { out }: { out: string }) => exportRun(cli, id, out));
}

async function exportRun(cli: Cli, id: string, file: string): Promise<void> {
  const params = { path: { id } };
  const { url, bytes } = await cli.connect().retry((client) => client.GET("/v1/runs/{id}/export", { params }));
  await download(url, file);
  cli.result({ file, bytes }, [file]);
  cli.terminal.note(
    "It holds the run's inputs, prompts, replies and tool results, so read it before you share it.",
    `Replay it, adding any --model that it had, with: ${cli.suggest("run", "FILE", "--reuse", file, "--strict")}`,
  );
}
