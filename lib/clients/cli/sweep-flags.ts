import type { Command } from "commander";
import type { Schemas } from "../client/index.ts";
import { positiveNumber, wholeNumber } from "./arguments.ts";
import type { LocatedProblem } from "./failure.ts";
import type { Launch } from "./follow/follow.ts";
import type { Sweep } from "./text/sweep.ts";

export type SweepFlags = { concurrency?: number; costUsd?: number; maxRuns?: number; addReplicates?: number };

export function withSweepFlags(command: Command): Command {
  return command
    .option("--concurrency <n>", "the most runs in flight at once (default: 4)", wholeNumber(1))
    .option("--cost-usd <dollars>", "a hard cap on what the sweep spends, judges included", positiveNumber)
    .option("--max-runs <n>", "make only this many of the pending runs, as a pilot", wholeNumber(1))
    .option("--add-replicates <n>", "add this many replicates to every cell first", wholeNumber(1));
}

export function sweepOptionsOf({ concurrency, costUsd, maxRuns, addReplicates }: SweepFlags): SweepFlags {
  return { concurrency, costUsd, maxRuns, addReplicates };
}

export function startRequest(name: string, body: Partial<Schemas["SweepOptions"]>): Launch<Sweep> {
  return (client, header) => client.POST("/v1/experiments/{name}/sweeps", { params: { path: { name }, header }, body });
}

const FLAGS = new Map([
  ["tags", "--tag"],
  ["cells", "--cell"],
  ["cases", "--case"],
  ["stop", "--stop-early"],
]);

/** Names the flag behind a problem in a sweep's options or a schedule, whose keys match the flags' names. */
export function traceToFlag(problem: LocatedProblem): LocatedProblem {
  if (!problem.path) return problem;
  const [key = "", inner] = problem.path.replace(/^target\./, "").split(".");
  const flag = FLAGS.get(key) ?? `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return { ...problem, flag: inner && key !== "cells" && key !== "cases" ? `${flag} ${inner}` : flag };
}
