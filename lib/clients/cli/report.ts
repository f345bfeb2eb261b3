import { writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { gridOf } from "../../experiment/report/grid.ts";
import { leadingRows, type ReportGrid } from "../../experiment/report/grid-html.ts";
import { TEXT_COLUMNS } from "../../experiment/report/texts.ts";
import type { Schemas } from "../client/index.ts";
import { directionOf, headlineMetrics } from "../client/metrics.ts";
import type { Cli } from "./cli.ts";
import { latestSweep, readAnalysis, tryAnalysis } from "./experiments.ts";
import { codeOf, refusal } from "./failure.ts";
import { compareWithFile } from "./gate/gate.ts";
import { caseBatches, readResults } from "./results.ts";
import type { Design } from "./text/experiment.ts";

/** Each takes a few reads, and a few kilobytes of the report. */
const MOST_WITH_TEXTS = 2000;

export type ReportFlags = { metric?: string; baseline?: string; margin?: number; texts?: boolean };
type Request = { metric: string; texts: boolean; comparison?: Schemas["BaselineComparison"] };

/** The report's cases by cells, with the texts of the cases that most need a look. */
async function readGrid(
  cli: Cli,
  design: Design,
  results: Schemas["Result"][],
  { metric, texts, comparison }: Request,
): Promise<ReportGrid> {
  const { name, cells } = design;
  const labels = cells.map(({ label }) => label);
  const rows = gridOf({
    metric,
    direction: directionOf(design, metric),
    cells: labels,
    results,
    changes: comparison?.cells,
  });
  const ids = texts ? leadingRows(rows, MOST_WITH_TEXTS).map(({ id }) => id) : [];
  const queries = caseBatches(ids).map((batch) => ({ case: batch, with: TEXT_COLUMNS.join() }));
  const told = await readResults(cli, name, queries);
  const consoleUrl = await cli.connect().lastingUrl();
  return { metric, cells, rows, texts: new Map(told.map((result) => [result.runId, result])), consoleUrl };
}

export async function writeReport(cli: Cli, design: Design, file: string, flags: ReportFlags = {}): Promise<void> {
  const { metric, margin, baseline: path, texts = true } = flags;
  const { name, scripted } = design;
  const baseline =
    path === undefined
      ? undefined
      : { title: basename(path), comparison: await compareWithFile(cli, design, { baseline: path, metric, margin }) };
  const analyses =
    metric === undefined
      ? (await Promise.all(headlineMetrics(design).map((each) => tryAnalysis(cli, name, each)))).flatMap(
          (analysis) => analysis ?? [],
        )
      : [await readAnalysis(cli, name, metric)];
  if (analyses.length === 0) throw refusal(409, `"${name}" has nothing to report yet`);
  const results = await readResults(cli, name, [{}]);
  const external = results.filter((result) => result.external).length;
  const coverage = { ...design, external, sweep: await latestSweep(cli, design) };
  const shown = { metric: metric ?? design.primaryMetric, texts, comparison: baseline?.comparison };
  const grid = await readGrid(cli, design, results, shown);
  // Loaded late: no other command needs the plotting libraries.
  const { reportHtml } = await import("../../experiment/report/html.ts");
  const html = reportHtml({ title: name, writtenAt: new Date(), coverage, scripted, analyses, grid, baseline });
  await writeFile(file, html).catch((error: unknown) => {
    throw refusal(400, `${file}: can't be written (${codeOf(error) ?? String(error)})`);
  });
}
