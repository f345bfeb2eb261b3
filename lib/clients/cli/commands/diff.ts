import { type Command, Option } from "commander";
import type { Run } from "../../client/index.ts";
import { nonEmpty, wholeNumber } from "../arguments.ts";
import { readPages } from "../backend/pages.ts";
import type { Cli } from "../cli.ts";
import { EXIT, usageFailure } from "../failure.ts";
import { comparisonLines } from "../text/comparison.ts";
import { count } from "../text/quantities.ts";
import { isActive } from "../text/run.ts";

type Options = { all?: boolean; limit: number; exitCode?: boolean };

export function diffCommand(program: Command, cli: Cli): void {
  program
    .command("diff")
    .description("compare two runs: what each turn was sent, what came back, and the cost")
    .argument("<a>", "a run's id, or a child run's. Alone, it is compared with the run that it reused", nonEmpty)
    .argument("[b]", "the run to compare it with", nonEmpty)
    .option("--all", "also list the turns that are the same")
    .option("--limit <count>", "the most turns to list", wholeNumber(1), 100)
    .addOption(new Option("--exit-code", "exit with 1 if the runs differ").conflicts("all"))
    .action((a: string, b: string | undefined, options: Options) => diff(cli, a, b, options));
}

async function runsToCompare(cli: Cli, a: string, b: string | undefined): Promise<[Run, Run]> {
  const read = (id: string): Promise<Run> =>
    cli.connect().request((client) => client.GET("/v1/runs/{id}", { params: { path: { id } } }));
  const run = await read(a);
  if (b !== undefined) return [run, await read(b)];
  if (!run.reuse) throw usageFailure(`${a} reused no run; name another to compare it with`);
  if (run.reuse.exported) throw usageFailure(`${a} reused an export; name a run to compare it with`);
  return [await read(run.reuse.run), run];
}

async function diff(cli: Cli, a: string, b: string | undefined, { all, limit, exitCode }: Options): Promise<void> {
  const [left, right] = await runsToCompare(cli, a, b);
  const query = { with: right.id, differing: String(!all) };
  const page = await readPages(
    cli.connect(),
    (client, paging) =>
      client.GET("/v1/runs/{id}/comparison", { params: { path: { id: left.id }, query: { ...query, ...paging } } }),
    limit,
  );
  cli.result(page, comparisonLines(left, right, page.items));

  const differing = page.items.filter(({ differences }) => differences.length > 0).length;
  if (page.nextCursor) cli.terminal.note("", "There may be more turns; raise --limit to see them.");
  else if (differing === 0) cli.terminal.note("", "No turn differs.");
  else cli.terminal.note("", `${count(differing, "turn")} ${differing === 1 ? "differs" : "differ"}.`);
  for (const { id } of [left, right].filter(isActive)) cli.terminal.warn(`${id} has not finished`);
  if (exitCode && differing > 0) cli.exitCode = EXIT.failed;
}
