import { valueAt } from "../../base/json.ts";
import { advice, quote } from "../../base/phrases.ts";
import type { Problem } from "../../base/problem.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { type Assignment, ancestorPaths, assignmentsOf } from "./cells.ts";
import type { Experiment } from "./schema.ts";

/** Paths that no level may set, or that two factors both do. */
export function* clashProblems(experiment: Experiment): Generator<Problem> {
  // By path: its first assignment, each factor's last, and those whose value could contain an inner path.
  const byPath = new Map<string, { first: Assignment; last: Map<string, Assignment>; containers: Assignment[] }>();
  for (const assignment of assignmentsOf(experiment)) {
    const { path, factor, value } = assignment;
    const group = byPath.get(path) ?? { first: assignment, last: new Map<string, Assignment>(), containers: [] };
    group.last.set(factor, assignment);
    if (typeof value === "object") group.containers.push(assignment);
    byPath.set(path, group);
  }
  for (const [path, { first, last }] of byPath) {
    const keys = path.split(".");
    for (const { factor, source } of last.values()) {
      if (keys[0] === "name") yield { path: source, message: "a level cannot change the protocol's name" };
      if (keys[0] === "children") yield { path: source, message: "a level can choose a child, but not change one" };
      // A level that replaces an outer path clashes only if its value holds this one.
      const outer = keys.slice(1).flatMap((_, index) => {
        const setters = byPath.get(keys.slice(0, index + 1).join("."))?.containers ?? [];
        return setters.filter(({ value }) => valueAt(value, keys.slice(index + 1)) !== undefined);
      });
      const clash = [first, ...outer].find((other) => other.factor !== factor);
      if (clash)
        yield { path: source, message: `the factor ${clash.factor} sets ${path} too; leave it to one of them` };
    }
  }
}

/** Paths that exist in no cell. A path that only some cells lack, as when a level drops a node, is fine. */
export function* strayProblems(base: Protocol, experiment: Experiment, applied: Set<string>): Generator<Problem> {
  const reached = new Set([...applied].flatMap(ancestorPaths));
  const strays = new Map<string, Assignment>();
  for (const assignment of assignmentsOf(experiment)) {
    if (!applied.has(assignment.path)) strays.set(`${assignment.source} ${assignment.path}`, assignment);
  }
  for (const { path, source, value } of strays.values()) {
    if (value === null && reached.has(path)) continue;
    const [root, id] = path.split(".");
    const reason =
      root === "nodes" && id !== undefined && !Object.hasOwn(base.nodes, id)
        ? `there is no node ${quote(id)}; ${advice(id, Object.keys(base.nodes), "nodes")}`
        : "the protocol has no such place in any cell";
    yield { path: source, message: `${path} leads nowhere: ${reason}` };
  }
}
