import { skipToken, useQuery } from "@tanstack/react-query";
import { csvParseRows } from "d3-dsv";
import { baselineOf } from "../../../experiment/stats/baseline-rows.ts";
import { queries, type Schemas } from "../api.ts";

/** Without `baseline`, the comparison is with the results that went stale. */
export type Chosen = { title: string; baseline?: Schemas["Baseline"]; at: number };

/** A browser holds the whole file, and then its rows. */
const MOST_MEGABYTES = 200;

export async function readBaselineFile(file: File, metric: string): Promise<Chosen> {
  if (file.size > MOST_MEGABYTES * 1024 * 1024) {
    throw new Error(`${file.name} is over ${MOST_MEGABYTES} MB. Download the results without their texts`);
  }
  // `csvParse` compiles a function for its rows, which the page's policy forbids.
  const [names = [], ...lines] = csvParseRows(await file.text()).filter((line) => line.some(Boolean));
  const rows = lines.map((line, number) => {
    if (line.length === names.length) return Object.fromEntries(names.map((name, at) => [name, line[at]]));
    const problem = `row ${number + 1} has ${line.length} columns, and the header has ${names.length}`;
    throw new Error(`${file.name} is not a whole CSV file of results: ${problem}`);
  });
  return { title: file.name, baseline: baselineOf(rows, metric), at: Date.now() };
}

/** It is kept until the page is reloaded, so that it is still there after a visit to a run. */
export function useChosenBaseline(name: string): Chosen | undefined {
  const queryKey = ["baselines", name];
  return (
    useQuery<Chosen | null>({ queryKey, queryFn: skipToken, gcTime: Infinity, refetchInterval: false }).data ??
    undefined
  );
}

export function chooseBaseline(name: string, chosen: Chosen | null): void {
  queries.setQueryData(["baselines", name], chosen);
}
