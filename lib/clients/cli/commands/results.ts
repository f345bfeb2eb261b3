import type { Command } from "commander";
import { TEXT_COLUMNS, type TextColumn } from "../../../experiment/report/texts.ts";
import { nonEmpty, repeated, someOf } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { readDesign } from "../experiments.ts";
import { traceErrors, usageFailure } from "../failure.ts";
import { compareWithFile } from "../gate/gate.ts";
import { caseBatches, printCsv, type ResultQuery, readResults } from "../results.ts";
import { traceToFlag } from "../sweep-flags.ts";
import { resultLines } from "../text/results.ts";
import { SCRIPTED_NOTICE } from "../text/run.ts";

type Options = {
  csv?: boolean;
  sweep?: string;
  with?: TextColumn[];
  cell?: string[];
  case?: string[];
  regressed?: boolean;
  baseline?: string;
};

export function resultsCommand(program: Command, cli: Cli): void {
  program
    .command("results <name>")
    .description("print an experiment's results, one row for each run")
    .option("--csv", "as CSV, with every metric")
    .option("--with <texts>", `add any of ${TEXT_COLUMNS.join(",")}`, someOf(TEXT_COLUMNS))
    .option("--sweep <id>", "only those of this sweep", nonEmpty)
    .option("--cell <label>", "only those of this cell; repeatable", names)
    .option("--case <id>", "only those of this case; repeatable", names)
    .option("--regressed", "only the cases that are worse than in --baseline")
    .option("--baseline <file>", "earlier results, from --csv", nonEmpty)
    .action((name: string, options: Options) => results(cli, name, options));
}

function names(text: string, earlier?: string[]): string[] {
  return [...new Set(repeated(nonEmpty(text), earlier))];
}

async function results(cli: Cli, name: string, options: Options): Promise<void> {
  const { csv, sweep, cell, baseline, regressed = false } = options;
  if (csv && cli.json) throw usageFailure("Give either --csv or --json");
  if (regressed !== (baseline !== undefined)) throw usageFailure("Give --regressed and --baseline FILE together");
  const design = await readDesign(cli, name);
  if (regressed && design.cases === null) throw usageFailure(`--regressed lists cases, and "${name}" has none`);
  if (design.scripted) cli.terminal.note(SCRIPTED_NOTICE);

  const comparison = baseline === undefined ? undefined : await compareWithFile(cli, design, { ...options, baseline });
  for (const note of comparison?.notes ?? []) cli.terminal.note(note);
  for (const each of comparison?.cells.filter(({ worse, worseCount }) => worse.length < worseCount) ?? []) {
    cli.terminal.warn(`In ${each.cell}, these are the ${each.worse.length} largest of ${each.worseCount} losses`);
  }
  const common = { sweep, with: options.with?.join() };
  const chosen = (labels: string[] | undefined, ids: string[] | undefined): ResultQuery[] =>
    (ids ? caseBatches(ids) : [undefined]).map((batch) => ({ ...common, cell: labels, case: batch }));
  const queries =
    comparison?.cells.flatMap((each) =>
      chosen(
        [each.cell],
        each.worse.map((change) => change.case),
      ),
    ) ?? chosen(cell, options.case);
  if (regressed && queries.length === 0) cli.terminal.note("No case got worse.");
  if (csv) return traceErrors(traceToFlag, printCsv(cli, name, common, queries));

  const items = await traceErrors(traceToFlag, readResults(cli, name, queries));
  cli.result({ items, nextCursor: null }, resultLines(design, items, comparison));
  if (items.length > 0 || queries.length === 0) return;
  const isFiltered = cell ?? options.case;
  cli.terminal.note(
    sweep ? `${name} has no current result from ${sweep}.` : `No ${isFiltered ? "such " : ""}results yet.`,
  );
}
