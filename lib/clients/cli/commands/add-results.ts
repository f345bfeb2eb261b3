import type { Command } from "commander";
import { MAX_EXTERNAL_RESULTS } from "../../../experiment/stats/result-columns.ts";
import { type Pairs, pairs } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { readDesign } from "../experiments.ts";
import { type ReadFlags, withReadFlags } from "../files/read-flags.ts";

type Options = ReadFlags & { column?: Pairs };

export function addResultsCommand(program: Command, cli: Cli): void {
  const command = program
    .commandsGroup("Experiments:")
    .command("add-results <name> <file>")
    .description("add results that were measured elsewhere, from a table with one row for each run")
    .option("--column <name=column>", "where a factor, a metric, case, replicate or status is; repeatable", pairs("="));
  withReadFlags(command).action((name: string, file: string, options: Options) => add(cli, name, file, options));
}

async function add(cli: Cli, name: string, file: string, options: Options): Promise<void> {
  const { readExternalResults } = await import("../files/external-results.ts");
  const { results, metrics, notes } = await readExternalResults(file, await readDesign(cli, name), options);
  for (const note of notes) cli.terminal.warn(note);
  for (let start = 0; start < results.length; start += MAX_EXTERNAL_RESULTS) {
    const body = { results: results.slice(start, start + MAX_EXTERNAL_RESULTS) };
    await cli
      .connect()
      .retry((client) => client.POST("/v1/experiments/{name}/results", { params: { path: { name } }, body }))
      .catch((error: unknown) => {
        if (start > 0) cli.terminal.warn(`${start} results were added. Adding the file again replaces them.`);
        throw error;
      });
  }
  const count = `${results.length} ${results.length === 1 ? "result" : "results"}`;
  cli.result({ added: results.length, metrics }, [`Added ${count} measured elsewhere, with ${metrics.join(", ")}`]);
  cli.terminal.note(`See them with: ${cli.suggest("results", name)}`);
}
