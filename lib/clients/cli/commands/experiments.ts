import type { Command } from "commander";
import { nonEmpty } from "../arguments.ts";
import { readPages } from "../backend/pages.ts";
import type { Cli } from "../cli.ts";
import { latestSweep, readDesign, writeReport } from "../experiments.ts";
import { usageFailure } from "../failure.ts";
import { designLines, experimentTable, resultTable } from "../text/experiment.ts";
import { SCRIPTED_NOTICE } from "../text/run.ts";

type ResultOptions = { csv?: boolean; sweep?: string };
type ReportOptions = { out: string; metric?: string };

const RESULTS = "/v1/experiments/{name}/results";

export function experimentCommands(program: Command, cli: Cli): void {
  program.commandsGroup("Experiments:");
  program
    .command("experiments [name]")
    .description("list experiments, or show what one has pending, stale and forecast")
    .action((name?: string) => (name === undefined ? list(cli) : show(cli, name)));
  program
    .command("results <name>")
    .description("print an experiment's results, one row for each run")
    .option("--csv", "as CSV, with every metric")
    .option("--sweep <id>", "only those of this sweep", nonEmpty)
    .action((name: string, options: ResultOptions) => results(cli, name, options));
  program
    .command("report <name>")
    .description("write an experiment's findings and plots as one HTML file")
    .requiredOption("--out <file>", "where to save it", nonEmpty)
    .option("--metric <name>", "only this one (default: the declared ones, cost and time)", nonEmpty)
    .action((name: string, options: ReportOptions) => report(cli, name, options));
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

async function results(cli: Cli, name: string, { csv, sweep }: ResultOptions): Promise<void> {
  if (csv && cli.json) throw usageFailure("Give either --csv or --json");
  const design = await readDesign(cli, name);
  if (design.scripted) cli.terminal.note(SCRIPTED_NOTICE);
  if (csv) return printCsv(cli, name, sweep);
  const page = await readPages(cli.connect(), async (client, paging) => {
    const { data, ...reply } = await client.GET(RESULTS, { params: { path: { name }, query: { ...paging, sweep } } });
    // The route's other answer, text, comes only when CSV is asked for.
    return { ...reply, data: typeof data === "string" ? undefined : data };
  });
  cli.result(page, resultTable(design, page.items));
  if (page.items.length === 0)
    cli.terminal.note(sweep ? `${name} has no current result from ${sweep}.` : "No results yet.");
}

/** Prints the header row only once. Every page starts with it, and it is always one line. */
async function printCsv(cli: Cli, name: string, sweep: string | undefined): Promise<void> {
  let cursor: string | undefined;
  do {
    const params = { path: { name }, query: { sweep, cursor } };
    const text = await cli.connect().retry(async (client) => {
      const reply = await client.GET(RESULTS, { params, headers: { accept: "text/csv" }, parseAs: "text" });
      cursor = reply.response.headers.get("consort-next-cursor") || undefined;
      return reply;
    });
    const rows = params.query.cursor === undefined ? text : text.slice(text.indexOf("\n") + 1);
    if (rows) cli.terminal.printExactly(rows);
  } while (cursor !== undefined);
}

async function report(cli: Cli, name: string, { out, metric }: ReportOptions): Promise<void> {
  const design = await readDesign(cli, name);
  await writeReport(cli, design, out, metric);
  if (design.scripted) cli.terminal.note(SCRIPTED_NOTICE);
  cli.result({ file: out }, [out]);
}
