import type { Steps } from "../../base/pace.ts";
import { collect, MAX_PROBLEMS, type Problem } from "../../base/problem.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { type ValidationContext, validateProtocol } from "../../protocol/validate.ts";
import { type Assignment, applyLevels, type Cell, cellsOf, isWithin } from "./cells.ts";
import { inputProblems, metricProblems, nameProblems, unmeasurable } from "./measure-problems.ts";
import { clashProblems, strayProblems } from "./path-problems.ts";
import type { Experiment } from "./schema.ts";

/** `cells` holds the valid ones, which is all of them if there are no problems. */
export type DesignValidation = { cells: Cell[]; problems: Problem[] };

/** A protocol problem, the cells that have it, and the first such cell's assignments that overlap its path. */
type CellProblem = { problem: Problem; cells: Cell[]; near: Assignment[] };

/**
 * Checks all that can be known before a sweep, and reports each problem once. `caseColumns` is undefined without cases,
 * or where their dataset is unknown, which the caller reports. It holds one cell's protocol at a time.
 */
export function* validateDesign(
  base: Protocol,
  experiment: Experiment,
  context: ValidationContext,
  caseColumns: string[] | undefined,
): Steps<DesignValidation> {
  const all = cellsOf(experiment);
  const cells: Cell[] = [];
  const found = new Map<string, CellProblem>();
  const appliedPaths = new Set<string>();
  const inputs = new Set<Protocol["inputs"]>();
  let unmeasured = experiment.metrics;
  let first: Protocol | undefined;
  for (const cell of all) {
    yield;
    const { document, applied } = applyLevels(base, experiment, cell);
    for (const { path } of applied) appliedPaths.add(path);
    const { protocol, problems } = validateProtocol(document, context, base);
    if (protocol && problems.length === 0) {
      cells.push(cell);
      first ??= protocol;
      inputs.add(protocol.inputs);
      unmeasured = unmeasurable(unmeasured, protocol);
    }
    for (const problem of distinct(problems)) {
      const known = found.get(keyOf(problem));
      if (known) known.cells.push(cell);
      // `collect` would drop any more than this.
      else if (found.size <= MAX_PROBLEMS) {
        found.set(keyOf(problem), { problem, cells: [cell], near: applied.filter(isNear(problem)) });
      }
    }
  }

  // An invalid cell may be the one that produces a metric or declares an input.
  const sample = cells.length === all.length ? first : undefined;
  const problems = collect(
    distinct(clashProblems(experiment)),
    distinct(strayProblems(base, experiment, appliedPaths)),
    Array.from(found.values(), (each) => cellProblem(each, all)),
    nameProblems(experiment, context, caseColumns),
    sample ? metricProblems(unmeasured, sample) : [],
    sample ? distinct(inputProblems(experiment, inputs, caseColumns)) : [],
  );
  return { cells, problems };
}

/** Blames a level that all the affected cells share: one that set the path, else one that no other cell has. */
function cellProblem({ problem, cells, near }: CellProblem, all: Cell[]): Problem {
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
  const isLevelsText = near.some((assignment) => assignment.factor === factor && assignment.path === problem.path);
  return {
    path: factor === undefined ? elsewhere : `factors.${factor}.levels.${level}`,
    message: `in cell ${first?.label}${others}, ${problem.path || "the protocol"}: ${problem.message}`,
    ...(isLevelsText && problem.offset !== undefined && { offset: problem.offset }),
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
