import { writeFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { advice, quote } from "../../../base/phrases.ts";
import type { Bounds } from "../../../experiment/stats/bounds.ts";
import type { AnalysisRequest } from "../../../experiment/stats/request.ts";
import { runtimeMetricInfo } from "../../../experiment/stats/result-columns.ts";
import { type Analysis, type Family, familySchema } from "../../../experiment/stats/schema.ts";
import { nonEmpty, type Pairs, pairs } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { codeOf, refusal, usageFailure } from "../failure.ts";
import { type ReadFlags, withReadFlags } from "../files/read-flags.ts";
import type { ResultColumns, ResultRow, Results } from "../files/results.ts";
import { analysisLines } from "../text/analysis.ts";
import { SCRIPTED_NOTICE } from "../text/run.ts";

type AnalyzeOptions = ReadFlags &
  ResultColumns & {
    reference?: Pairs;
    family: Family;
    minimize?: boolean;
    plain?: boolean;
    bounds?: Bounds;
    margin?: number;
    report?: string;
  };

const EXPORT_NOTICE =
  "Read as an experiment's results. If it gives this metric a family, a direction, bounds or a judge's scale, " +
  "pass --family, --minimize or --bounds too.";

export function analyzeCommand(program: Command, cli: Cli): void {
  const command = program
    .commandsGroup("Experiments:")
    .command("analyze <file>")
    .description("estimate each factor's effect from any table with one row for each run")
    .requiredOption("--factors <columns>", "the columns that say what was varied, such as model,critic", names)
    .requiredOption("--metric <column>", "the column to explain", label)
    .option(
      "--reference <factor=level,...>",
      "the levels to compare with (default: the experiment's, or else the first, sorted)",
      levels,
    )
    .addOption(
      new Option("--family <family>", "how the metric is distributed")
        .choices(familySchema.options)
        .default("gaussian"),
    )
    .option("--case <column>", "names the case that a run answered; effects are then tested across cases", label)
    .option("--cost <column>", "a run's cost in US dollars, for cost against quality", label)
    .option("--minimize", "a lower value of the metric is better")
    .option("--bounds <lowest,highest>", "what the metric can be, such as 1,5; leave an open end empty", bounds)
    .option("--margin <amount>", "test that each cell is no more than this worse than the reference cell", positive)
    .option("--plain", "read an experiment's exported results as any other table")
    .option("--report <file>", "also write an HTML report", nonEmpty);
  withReadFlags(command).action((file: string, options: AnalyzeOptions) => analyzeFile(cli, file, options));
}

/** Normalized to NFC, as the table's text is. */
function label(text: string): string {
  return nonEmpty(text).normalize();
}

function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((name) => label(name.trim()))];
}

/** A comma starts another pair only before a name and `=`, so that a level may hold one. */
function levels(text: string, earlier: Pairs = new Map()): Pairs {
  return text
    .normalize()
    .split(/,\s*(?=[^,=]+=)/)
    .reduce((all, pair) => pairs("=")(pair, all), earlier);
}

function bounds(text: string): Bounds {
  const ends = text.split(",").map((end) => (end.trim() === "" ? undefined : Number(end)));
  const [least = -Infinity, most = Infinity] = ends;
  if (ends.length === 2 && least < most) return { least, most };
  throw new InvalidArgumentError('Write the lowest and then the highest, such as "1,5", or "0," for no highest.');
}

function positive(text: string): number {
  const number = Number(text);
  if (number > 0 && Number.isFinite(number)) return number;
  throw new InvalidArgumentError("It must be a number above 0, in the metric's units.");
}

async function analyzeFile(cli: Cli, file: string, options: AnalyzeOptions): Promise<void> {
  checkOptions(file, options);
  const { readResults } = await import("../files/results.ts");
  const results = await readResults(file, options, options);
  for (const note of results.notes) cli.terminal.warn(note);
  if (results.isExport && !runtimeMetricInfo(options.metric)) cli.terminal.note(EXPORT_NOTICE);
  if (results.scripted) cli.terminal.note(SCRIPTED_NOTICE);
  const analysis = await analysisOf(requestOf(results, options));
  if (options.report !== undefined) await writeReport(options.report, basename(file), analysis, results.scripted);
  cli.result(analysis, analysisLines(analysis));
  if (options.report !== undefined) cli.terminal.note(`Wrote the report to ${options.report}`);
}

function checkOptions(file: string, { factors, metric, reference, report, ...options }: AnalyzeOptions): void {
  const columns = [...factors, metric, ...(options.case === undefined ? [] : [options.case])];
  const twice = columns.find((name, at) => columns.indexOf(name) !== at);
  if (twice !== undefined) throw usageFailure(`${quote(twice)} is named twice among --factors, --metric and --case`);
  for (const name of reference?.keys() ?? []) {
    if (factors.includes(name)) continue;
    throw usageFailure(`--reference: ${quote(name)} is not among --factors; ${advice(name, factors, "factors")}`);
  }
  if (report !== undefined && resolve(report) === resolve(file))
    throw usageFailure("--report would overwrite the table");
}

function requestOf({ rows, cells, isExport }: Results, options: AnalyzeOptions): AnalysisRequest {
  const { metric, family, margin, minimize, reference } = options;
  const builtIn = isExport ? runtimeMetricInfo(metric) : undefined;
  const direction = minimize ? "minimize" : (builtIn?.direction ?? "maximize");
  const factors = options.factors.map((name) => ({ name, levels: levelsOf(rows, name, reference?.get(name)) }));
  const request = { metric, family, direction, bounds: options.bounds ?? builtIn?.bounds, factors, cells, rows };
  if (margin === undefined) return request;
  const named = cells.find((cell) => factors.every(({ name, levels }) => cell.levels[name] === levels[0]));
  const cell = named ?? referenceCell(factors);
  return { ...request, cells: [...cells, cell], nonInferiority: { reference: cell.label, margin } };
}

/** In the experiment's order where the rows give it, and else sorted. */
function levelsOf(rows: ResultRow[], factor: string, reference: string | undefined): string[] {
  const firstCells = new Map<string, number>();
  for (const { levels, cellNumber = 0 } of rows) {
    const level = levels[factor] ?? "";
    firstCells.set(level, Math.min(cellNumber, firstCells.get(level) ?? Infinity));
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  const sorted = [...firstCells.keys()]
    .sort()
    .sort((a, b) => (firstCells.get(a) ?? 0) - (firstCells.get(b) ?? 0) || compare(a, b));
  if (reference === undefined) return sorted;
  if (sorted.includes(reference)) return [reference, ...sorted.filter((level) => level !== reference)];
  throw refusal(422, `--reference: ${factor} has no level ${quote(reference)}; ${advice(reference, sorted, "levels")}`);
}

function referenceCell(factors: AnalysisRequest["factors"]): { label: string; levels: Record<string, string> } {
  const firsts = factors.map(({ name, levels: [first = ""] }) => [name, first]);
  return { label: firsts.map((pair) => pair.join("_")).join("__"), levels: Object.fromEntries(firsts) };
}

async function analysisOf(request: AnalysisRequest): Promise<Analysis> {
  const { analyze, AnalysisError } = await import("../../../experiment/stats/analyze.ts");
  try {
    return analyze(request);
  } catch (error) {
    throw error instanceof AnalysisError ? refusal(422, error.message) : error;
  }
}

async function writeReport(path: string, title: string, analysis: Analysis, scripted: boolean): Promise<void> {
  const { reportHtml } = await import("../../../experiment/report/html.ts");
  await writeFile(path, reportHtml({ title, writtenAt: new Date(), scripted, analyses: [analysis] })).catch(
    (error: unknown) => {
      throw codeOf(error) === "ENOENT" ? refusal(400, `--report: the folder of ${path} does not exist`) : error;
    },
  );
}
