import { isObject, own, valueAt } from "../protocol/json.ts";
import type { Protocol } from "../protocol/schema.ts";
import { sha256 } from "../store/hash.ts";
import type { Experiment, Factor, Level } from "./schema.ts";

/** `levels` gives each factor's level, by label. */
export type Cell = { label: string; levels: Record<string, string> };

/** One value that a level puts at one path. `source` is where the experiment names that path. */
export type Assignment = { factor: string; level: string; path: string; value: unknown; source: string };

/** The label of the only cell of an experiment without factors. */
const ONLY_CELL = "base";
/** A label must fit a run's tag. */
const LONGEST_LABEL = 256;

export function factorsOf(experiment: Experiment): { name: string; levels: string[] }[] {
  return Object.entries(experiment.factors).map(([name, { levels }]) => ({
    name,
    levels: levels.map(({ label }) => label),
  }));
}

/** The full cross product. The first cell has every reference level, and the last factor varies fastest. */
export function cellsOf(experiment: Experiment): Cell[] {
  return factorsOf(experiment)
    .reduce<Cell["levels"][]>(
      (partial, { name, levels }) => partial.flatMap((chosen) => levels.map((level) => ({ ...chosen, [name]: level }))),
      [{}],
    )
    .map((levels) => ({ label: cellLabel(levels), levels }));
}

/** Factors come sorted, so reordering them renames no cell. No level can spell the `__` between them. */
function cellLabel(levels: Cell["levels"]): string {
  const label = Object.keys(levels)
    .sort()
    .map((name) => `${name}_${levels[name]?.replaceAll("%", "%25").replace(/_(?=_|$)/g, "%5F")}`)
    .join("__");
  if (label.length < LONGEST_LABEL) return label || ONLY_CELL;
  return `${label.slice(0, LONGEST_LABEL - 17).replace(/[\uD800-\uDBFF]$/, "~")}~${sha256(label).slice(0, 16)}`;
}

/** What the levels of all factors assign, or only those of one cell. */
export function assignmentsOf(experiment: Experiment, cell?: Cell): Assignment[] {
  return Object.entries(experiment.factors).flatMap(([name, factor]) =>
    factor.levels
      .filter(({ label }) => !cell || own(cell.levels, name) === label)
      .flatMap((level) => levelAssignments(name, factor, level)),
  );
}

function levelAssignments(factor: string, { bind = [] }: Factor, level: Level): Assignment[] {
  const shared = { factor, level: level.label };
  if ("set" in level) {
    const source = `factors.${factor}.levels.${level.label}.set`;
    return Object.entries(level.set).map(([path, value]) => ({ ...shared, path, value, source }));
  }
  return bind.map((path, index) => ({
    ...shared,
    path,
    value: level.value,
    source: `factors.${factor}.bind.${index}`,
  }));
}

export function isWithin(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}.`);
}

/** A copy of the protocol with the cell's levels applied. It has not been validated. */
export function cellDocument(base: Protocol, experiment: Experiment, cell: Cell): unknown {
  return applyLevels(base, experiment, cell).document;
}

/**
 * Outer paths go first, so one factor can swap a node while another sets its model. What one level removes, no
 * other brings back. `applied` leaves out the assignments that found no place in this cell.
 */
export function applyLevels(
  base: Protocol,
  experiment: Experiment,
  cell: Cell,
): { document: unknown; applied: Assignment[] } {
  const document: unknown = structuredClone(base);
  const depth = ({ path }: Assignment): number => path.split(".").length;
  const removed: string[] = [];
  const applied: Assignment[] = [];
  const shortened = new Set<unknown[]>();
  for (const assignment of assignmentsOf(experiment, cell).sort((a, b) => depth(a) - depth(b))) {
    const { path, value } = assignment;
    if (removed.some((outer) => isWithin(path, outer))) continue;
    if (value === null) removed.push(path);
    if (assign(document, path.split("."), value, shortened)) applied.push(assignment);
  }
  // Lists close up last, so that every index means what it does in the protocol.
  for (const items of shortened) items.splice(0, items.length, ...items.filter((item) => item !== undefined));
  return { document, applied };
}

/** Makes missing objects on the way, such as a node's `settings`, but never a node or an item of a list. */
function assign(document: unknown, path: string[], value: unknown, shortened: Set<unknown[]>): boolean {
  if (path.includes("__proto__")) return false;
  let parent = document;
  for (const [depth, key] of path.entries()) {
    const existing = valueAt(parent, [key]);
    if (existing === undefined && (value === null || !isObject(parent))) return false;
    if (depth === path.length - 1) {
      if (Array.isArray(parent)) {
        parent[Number(key)] = structuredClone(value ?? undefined);
        shortened.add(parent);
      } else if (isObject(parent)) {
        if (value === null) delete parent[key];
        else parent[key] = structuredClone(value);
      }
      return true;
    }
    if (existing === undefined && isObject(parent)) {
      if (depth === 1 && path[0] === "nodes") return false;
      parent[key] = {};
    }
    parent = valueAt(parent, [key]);
  }
  return false;
}
