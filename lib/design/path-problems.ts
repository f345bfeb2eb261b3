import { valueAt } from "../protocol/json.ts";
import { advice, quote } from "../protocol/phrases.ts";
import type { Problem } from "../protocol/problem.ts";
import type { Protocol } from "../protocol/schema.ts";
import { type Assignment, assignmentsOf, isWithin } from "./cells.ts";
import type { Experiment } from "./schema.ts";

/** Paths that no level may set, or that two factors both do. */
export function* clashProblems(experiment: Experiment): Generator<Problem> {
  const all = assignmentsOf(experiment);
  const byPath = new Map<string, Assignment[]>();
  for (const assignment of all) {
    const group = byPath.get(assignment.path);
    if (group) group.push(assignment);
    else byPath.set(assignment.path, [assignment]);
  }
  for (const [path, group] of byPath) {
    const keys = path.split(".");
    for (const { factor, source } of new Map(group.map((assignment) => [assignment.factor, assignment])).values()) {
      if (keys[0] === "name") yield { path: source, message: "a level cannot change the protocol's name" };
      // A level that replaces an outer path clashes only if its value holds this one.
      const outer = keys.slice(1).flatMap((_, index) => {
        const setters = byPath.get(keys.slice(0, index + 1).join(".")) ?? [];
        return setters.filter(({ value }) => valueAt(value, keys.slice(index + 1)) !== undefined);
      });
      const rival = [...group.slice(0, 1), ...outer].find((other) => other.factor !== factor);
      if (rival)
        yield { path: source, message: `the factor ${rival.factor} sets ${path} too; leave it to one of them` };
    }
  }
}

/** Paths that lead nowhere in every cell. One that only some cells lack, as when a level drops a node, is fine. */
export function* strayProblems(base: Protocol, experiment: Experiment, applied: Set<string>): Generator<Problem> {
  const paths = [...applied];
  const strays = assignmentsOf(experiment).filter(({ path }) => !applied.has(path));
  for (const { path, source, value } of new Map(
    strays.map((stray) => [`${stray.source} ${stray.path}`, stray]),
  ).values()) {
    if (value === null && paths.some((other) => isWithin(other, path))) continue;
    const [root, id] = path.split(".");
    const reason =
      root === "nodes" && id !== undefined && !Object.hasOwn(base.nodes, id)
        ? `there is no node ${quote(id)}; ${advice(id, Object.keys(base.nodes), "nodes")}`
        : "the protocol has no such place in any cell";
    yield { path: source, message: `${path} leads nowhere: ${reason}` };
  }
}
