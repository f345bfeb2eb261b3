import { isObject, own, valueAt } from "../../base/json.ts";
import { linkChildren, type Published } from "../../protocol/linking.ts";
import { splitParsed } from "../../protocol/parsed-parts.ts";
import { type Protocol, protocolSchema } from "../../protocol/schema.ts";
import { sha256 } from "../../store/hash.ts";
import type { Experiment, Factor, Level } from "./schema.ts";

/** `levels` gives each factor's level, by label. */
export type Cell = { label: string; levels: Record<string, string> };

/** One value that a level puts at one path. `source` is where the experiment names that path. */
export type Assignment = { factor: string; level: string; path: string; value: unknown; source: string };

const ONLY_CELL = "base";
/** A label must fit a run's tag. */
const MAX_LABEL_LENGTH = 256;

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

/** Factors are sorted, so reordering them renames no cell. Levels are escaped so that none contains `__`. */
function cellLabel(levels: Cell["levels"]): string {
  const label = Object.keys(levels)
    .sort()
    .map((name) => `${name}_${levels[name]?.replaceAll("%", "%25").replace(/_(?=_|$)/g, "%5F")}`)
    .join("__");
  if (label.length < MAX_LABEL_LENGTH) return label || ONLY_CELL;
  return `${label.slice(0, MAX_LABEL_LENGTH - 17).replace(/[\uD800-\uDBFF]$/, "~")}~${sha256(label).slice(0, 16)}`;
}

export function* assignmentsOf(experiment: Experiment, cell?: Cell): Generator<Assignment> {
  for (const [name, factor] of Object.entries(experiment.factors)) {
    const chosen = cell && own(cell.levels, name);
    for (const level of factor.levels)
      if (!cell || level.label === chosen) yield* levelAssignments(name, factor, level);
  }
}

function levelAssignments(factor: string, { bind = [] }: Factor, level: Level): Assignment[] {
  const { label } = level;
  if ("set" in level) {
    const source = `factors.${factor}.levels.${level.label}.set`;
    return Object.entries(level.set).map(([path, value]) => ({ factor, level: label, path, value, source }));
  }
  return bind.map((path, index) => ({
    factor,
    level: label,
    path,
    value: level.value,
    source: `factors.${factor}.bind.${index}`,
  }));
}

export function isWithin(path: string, outer: string): boolean {
  return path === outer || path.startsWith(`${outer}.`);
}

/** `protocols` are the revisions that levels name as children, apart from those that `base` holds. */
export type Design = { base: Protocol; experiment: Experiment; protocols?: Record<string, Published> };

/** The protocol that a valid cell runs. */
export function cellProtocol({ base, experiment, protocols = {} }: Design, cell: Cell): Protocol {
  const { rest, restore } = splitParsed(applyLevels(base, experiment, cell).document, base);
  return linkChildren(restore(protocolSchema.parse(rest)), new Map(Object.entries(protocols)));
}

export function ancestorPaths(path: string): string[] {
  const paths = [path];
  for (let dot = path.indexOf("."); dot !== -1; dot = path.indexOf(".", dot + 1)) paths.push(path.slice(0, dot));
  return paths;
}

/**
 * The cell's protocol document, not yet validated. Unchanged parts are shared with `base`. Outer paths are applied
 * first, so one factor can swap a node while another sets its model. A path that one level removes stays removed.
 * `applied` omits the assignments whose path doesn't exist in this cell.
 */
export function applyLevels(
  base: Protocol,
  experiment: Experiment,
  cell: Cell,
): { document: unknown; applied: Assignment[] } {
  const document = { ...base };
  const edit: Edit = { copies: new Set(), shortened: new Set() };
  const removed = new Set<string>();
  const applied: Assignment[] = [];
  const steps = Array.from(assignmentsOf(experiment, cell), (assignment) => ({
    assignment,
    keys: assignment.path.split("."),
  }));
  for (const { assignment, keys } of steps.sort((a, b) => a.keys.length - b.keys.length)) {
    const { path, value } = assignment;
    if (removed.size > 0 && ancestorPaths(path).some((outer) => removed.has(outer))) continue;
    if (value === null) removed.add(path);
    if (assign(document, keys, value, edit)) applied.push(assignment);
  }
  for (const keys of stalePins(base, applied)) assign(document, keys, null, edit);
  // Removed list items are compacted last, so that every index refers to the original list.
  for (const items of edit.shortened) items.splice(0, items.length, ...items.filter((item) => item !== undefined));
  return { document, applied };
}

/** The paths of revisions that were pinned for one child protocol, in nodes where the cell runs another. */
function* stalePins(base: Protocol, applied: Assignment[]): Generator<string[]> {
  for (const { path, value } of applied) {
    const [, id] = /^nodes\.([^.]+)\.protocol$/.exec(path) ?? [];
    if (id === undefined || value === valueAt(base.nodes, [id, "protocol"])) continue;
    if (!applied.some((other) => isWithin(`nodes.${id}.revision`, other.path))) yield ["nodes", id, "revision"];
  }
}

/** Copy-on-write state: only objects in `copies` may be mutated. `shortened` lists may have holes. */
type Edit = { copies: Set<unknown>; shortened: Set<unknown[]> };

/** Sets a path, creating missing objects such as a node's `settings`, but never a node or a list item. */
function assign(document: unknown, path: string[], value: unknown, { copies, shortened }: Edit): boolean {
  if (path.includes("__proto__")) return false;
  let parent = document;
  for (const [depth, key] of path.entries()) {
    const existing = valueAt(parent, [key]);
    if (typeof parent !== "object" || parent === null) return false;
    if (existing === undefined && (value === null || Array.isArray(parent))) return false;
    if (depth === path.length - 1) {
      if (Array.isArray(parent)) shortened.add(parent);
      if (value === null && isObject(parent)) delete parent[key];
      else Reflect.set(parent, key, value ?? undefined);
      return true;
    }
    if (existing === undefined && depth === 1 && path[0] === "nodes") return false;
    const child = copies.has(existing) ? existing : copyOf(existing === undefined ? {} : existing);
    copies.add(child);
    Reflect.set(parent, key, child);
    parent = child;
  }
  return false;
}

function copyOf(value: unknown): unknown {
  if (Array.isArray(value)) return [...value];
  return isObject(value) ? { ...value } : value;
}
