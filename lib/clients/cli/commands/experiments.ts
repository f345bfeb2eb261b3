import { resolve } from "node:path";
import type { Command } from "commander";
import { nonEmpty } from "../arguments.ts";
import { readPages } from "../backend/pages.ts";
import type { Cli } from "../cli.ts";
import { latestSweep, readDesign } from "../experiments.ts";
import { usageFailure } from "../failure.ts";
import { marginOf } from "../gate/flags.ts";
import { type ReportFlags, writeReport } from "../report.ts";
import { designLines, experimentTable } from "../text/experiment.ts";
import { SCRIPTED_NOTICE } from "../text/run.ts";
import { resultsCommand } from "./results.ts";

export function experimentCommands(program: Command, cli: Cli): void {
  program.commandsGroup("Experiments:");
  program
    .command("experiments [name]")
    .description("list experiments, or show what one has pending, stale and forecast")
    .action((name?: string) => (name === undefined ? list(cli) : show(cli, name)));
  resultsCommand(program, cli);
  program
    .command("report <name>")
    .description("write an experiment's findings, plots and cases as one HTML file")
    .requiredOption("--out <file>", "where to save it", nonEmpty)
    .option("--metric <name>", "only this one (default: the declared ones, cost and time)", nonEmpty)
    .option("--baseline <file>", "compare with earlier results, from consort results --csv", nonEmpty)
    .option("--margin <amount>", "how much worse than the baseline a cell may be (default: 0)", marginOf)
    .option("--no-texts", "leave out the cases' inputs, outputs, expected answers and judges' reasons")
    .action((name: string, options: ReportFlags & { out: string }) => report(cli, name, options));
}

async function list(cli: Cli): Promise<void> {
  const page = await readPages(cli.connect(), (client, query) => client.GET("/v1/experiments", { params: { query } }));
  cli.result(page, experimentTable(page.items));
  if (page.items.length === 0) cli.terminal.note(`No experiments yet. Start one with: ${cli.suggest("sweep", "FILE")}`);
}

async function show(cli: Cli, name: string): Promise<void> {
  const design = await readDesign(cli, name);
  cli.result(design, designLines(design, await latestSweep(cli, design)));
  if (design.scripted) cli.terminal.note(SCRIPTED_NOTICE);
}

async function report(cli: Cli, name: string, { out, ...options }: ReportFlags & { out: string }): Promise<void> {
  const { baseline, margin } = options;
  if (margin !== undefined && baseline === undefined) throw usageFailure("--margin needs --baseline");
  if (baseline !== undefined && resolve(baseline) === resolve(out))
    throw usageFailure("--out would overwrite the baseline");
  const design = await readDesign(cli, name);
  await writeReport(cli, design, out, options);
  if (design.scripted) cli.terminal.note(SCRIPTED_NOTICE);
  cli.result({ file: out }, [out]);
}
