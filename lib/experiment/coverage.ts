import { type Replicate, type ResultRow, replicatePosition } from "../store/results.ts";
import { judgesOf } from "./design/judge.ts";
import type { ReplicateIndex } from "./design/order.ts";
import type { Plan } from "./plan.ts";

export type Coverage = {
  pending: ReplicateIndex[];
  /** For each cell, how many pending replicates need a run of the protocol, rather than only a judge. */
  teamRuns: number[];
  /** For each cell, the results that match the current design. */
  current: ResultRow[][];
  stale: ResultRow[];
};

export function replicateOf({ cells, cases }: Plan, [cell, caseIndex, replicate]: ReplicateIndex): Replicate {
  return { fingerprint: cells[cell]?.fingerprint ?? "", caseHash: cases[caseIndex]?.hash ?? "", replicate };
}

/** Returns a function that gives the index of a result's cell in the plan, or undefined if it is stale. */
export function cellFinder({ cells, cases }: Plan): (result: Replicate) => number | undefined {
  const indexes = new Map(cells.map(({ fingerprint }, index) => [fingerprint, index]));
  const hashes = new Set(cases.map(({ hash }) => hash));
  return ({ fingerprint, caseHash }) => (hashes.has(caseHash) ? indexes.get(fingerprint) : undefined);
}

/** A replicate is pending until it has a result that didn't fail, and every judge has scored its answer. */
export function coverageOf(results: ResultRow[], plan: Plan, replicates: number): Coverage {
  const coverage: Coverage = {
    pending: [],
    teamRuns: plan.cells.map(() => 0),
    current: plan.cells.map(() => []),
    stale: [],
  };
  const judges = judgesOf(plan.experiment);
  const cellOf = cellFinder(plan);
  const isJudged = new Map<string, boolean>();
  for (const result of results) {
    (coverage.current[cellOf(result) ?? -1] ?? coverage.stale).push(result);
    if (result.status === "failed") continue;
    isJudged.set(
      replicatePosition(result),
      result.external || judges.every(({ key }) => Object.hasOwn(result.judged, key)),
    );
  }
  for (const cell of plan.cells.keys()) {
    for (const caseIndex of plan.cases.keys()) {
      for (let replicate = 1; replicate <= replicates; replicate++) {
        const index: ReplicateIndex = [cell, caseIndex, replicate];
        const judged = isJudged.get(replicatePosition(replicateOf(plan, index)));
        if (!judged) coverage.pending.push(index);
        if (judged === undefined) coverage.teamRuns[cell] = (coverage.teamRuns[cell] ?? 0) + 1;
      }
    }
  }
  return coverage;
}

/** Of runs alone: a result from elsewhere may have any number. */
export function highestReplicate(results: ResultRow[], plan: Plan): number {
  const cellOf = cellFinder(plan);
  const current = results.filter((result) => !result.external && cellOf(result) !== undefined);
  return current.reduce((highest, { replicate }) => Math.max(highest, replicate), 0);
}
