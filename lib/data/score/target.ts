import type { Task } from "../../protocol/score-fields.ts";
import { MAX_INTEGER_CLASSES } from "../../store/tables.ts";
import { ScoreFailure } from "./failure.ts";
import { type Frame, type FrameColumn, isBlank, type Value } from "./frame.ts";
import type { Pace } from "./pace.ts";

const MAX_CLASSES = 100;

/** A half's features and target, row for row. */
export interface Half {
  features: Frame;
  target: FrameColumn;
}

export function taskOf(target: FrameColumn, stated?: Task): Task {
  if (stated) return stated;
  if (target.type === "string" || target.type === "boolean") return "classification";
  return target.type === "integer" && distinct(target.values).length <= MAX_INTEGER_CLASSES
    ? "classification"
    : "regression";
}

/** The classes that an estimator may predict, in ascending order, as strings so that they can be object keys. */
export function classesOf(target: FrameColumn): string[] {
  const labels = distinct(target.values);
  if (labels.length >= 2 && labels.length <= MAX_CLASSES) return labels.sort(compareLabels).map(String);
  throw new ScoreFailure(
    "not_scorable",
    `Classification needs 2 to ${MAX_CLASSES} classes, and "${target.name}" has ${labels.length} in the train half`,
  );
}

export function quantitiesOf(target: FrameColumn): Float64Array {
  if (["integer", "number", "boolean"].includes(target.type)) return Float64Array.from(target.values, Number);
  throw new ScoreFailure(
    "not_scorable",
    `Regression needs a numeric target, and "${target.name}" is a ${target.type} column`,
  );
}

/** The rows that have a target: the others can be neither learnt from nor scored. */
export async function labelledRows(half: Half, name: "train" | "test", pace: Pace): Promise<Half> {
  const labelled = half.target.values.map((value) => !isBlank(value));
  if (!labelled.includes(true)) {
    throw new ScoreFailure("not_scorable", `The ${name} half has no row with a value for "${half.target.name}"`);
  }
  if (!labelled.includes(false)) return half;

  const keep = (column: FrameColumn): FrameColumn => ({
    ...column,
    values: column.values.filter((_, row) => labelled[row]),
  });
  const columns: FrameColumn[] = [];
  for (const column of half.features.columns) {
    columns.push(keep(column));
    await pace();
  }
  const target = keep(half.target);
  return { features: { columns, rows: target.values.length }, target };
}

function distinct(values: Value[]): Value[] {
  return [...new Set(values)].filter((value) => !isBlank(value));
}

/** Sorts text by code point, as Python does, whatever the locale. */
function compareLabels(a: Value, b: Value): number {
  if (typeof a === "string" && typeof b === "string") return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return Number(a) - Number(b);
}
