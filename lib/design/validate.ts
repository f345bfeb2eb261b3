import { collect, type Problem } from "../protocol/problem.ts";
import type { Protocol } from "../protocol/schema.ts";
import { type ValidationContext, validateProtocol } from "../protocol/validate.ts";
import { type Assignment, applyLevels, type Cell, cellDocument, cellsOf, isWithin } from "./cells.ts";
import { inputProblems, metricProblems, nameProblems } from "./measure-problems.ts";
import { clashProblems, strayProblems } from "./path-problems.ts";
import type { Experiment } from "./schema.ts";

/** `cells` holds the valid ones, which is all of them if there are no problems. */
export type DesignValidation = { cells: (Cell & { protocol: Protocol })[]; problems: Problem[] };

/** A protocol's fault, the cells that have it, and what in the first of them was assigned near it. */
type Fault = { problem: Problem; cells: Cell[]; near: Assignment[] };

/** Each cell's document, not yet validated. */
export function documentsOf(base: Protocol, experiment: Experiment): unknown[] {
  return cellsOf(experiment).map((cell) => cellDocument(base, experiment, cell));
}

/**
 * Checks all that can be known before a sweep, and reports each fault once. `caseColumns` is undefined without
 * cases, or where their dataset is unknown, which the caller reports.
 */
export function validateDesign(
  base: Protocol,
  experiment: Experiment,
  context: ValidationContext,
  caseColumns: string[] | undefined,
): DesignValidation {
  const all = cellsOf(experiment);
  const cells: DesignValidation["cells"] = [];
  const faults = new Map<string, Fault>();
  const appliedPaths = new Set<string>();
  for (const cell of all) {
    const { document, applied } = applyLevels(base, experiment, cell);
    for (const { path } of applied) appliedPaths.add(path);
    const { protocol, problems } = validateProtocol(document, context);
    if (protocol && problems.length === 0) cells.push({ ...cell, protocol });
    for (const problem of distinct(problems)) {
      const fault = faults.get(keyOf(problem)) ?? { problem, cells: [], near: applied.filter(isNear(problem)) };
      fault.cells.push(cell);
      faults.set(keyOf(problem), fault);
    }
  }

  // An invalid cell may be the one that yields a metric or declares an input.
  const protocols = cells.length === all.length ? cells.map(({ protocol }) => protocol) : undefined;
  const problems = collect(
    distinct(clashProblems(experiment)),
    distinct(strayProblems(base, experiment, appliedPaths)),
    Array.from(faults.values(), (fault) => cellProblem(fault, all)),
    nameProblems(experiment, context, caseColumns),
    protocols ? metricProblems(experiment, protocols) : [],
    protocols ? distinct(inputProblems(experiment, protocols, caseColumns)) : [],
  );
  return { cells, problems };
}

/** Blames a level that every faulty cell has: one that set the faulty path, else one that no sound cell has. */
function cellProblem({ problem, cells, near }: Fault, all: Cell[]): Problem {
  const [first] = cells;
  const shared = Object.entries(first?.levels ?? {}).filter(([factor, level]) =>
    cells.every(({ levels }) => levels[factor] === level),
  );
  const count = (factor: string, level: string): number => all.filter(({ levels }) => levels[factor] === level).length;
  const [factor, level] =
    shared.find(([name]) => near.some((assignment) => assignment.factor === name)) ??
    shared.find(([name, label]) => cells.length < all.length && count(name, label) === cells.length) ??
    [];
  const elsewhere = near[0]?.source ?? (cells.length === all.length ? "protocol" : "factors");
  const others = cells.length > 1 ? ` and ${cells.length - 1} more` : "";
  return {
    path: factor === undefined ? elsewhere : `factors.${factor}.levels.${level}`,
    message: `in cell ${first?.label}${others}, ${problem.path || "the protocol"}: ${problem.message}`,
  };
}

function isNear(problem: Problem): (assignment: Assignment) => boolean {
  return ({ path }: Assignment): boolean => isWithin(problem.path, path) || isWithin(path, problem.path);
}

function keyOf({ path, message }: Problem): string {
  return `${path}\n${message}`;
}

function* distinct(problems: Iterable<Problem>): Generator<Problem> {
  const seen = new Set<string>();
  for (const problem of problems) {
    if (!seen.has(keyOf(problem))) yield problem;
    seen.add(keyOf(problem));
  }
}
