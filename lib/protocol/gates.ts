import { list, quote } from "../base/phrases.ts";
import type { ColumnRoles, TableShape } from "../store/tables.ts";
import type { Stage } from "./stages.ts";

const MAX_NAMED = 30;

type Table = TableShape & ColumnRoles;

/** One sentence for each gate rule that the candidate breaks, addressed to the agent. Empty if it passes. */
export function gateViolations({ gate }: Stage, input: Table, candidate: Table): string[] {
  return [
    lostTarget(input, candidate),
    gate.missing === "none" ? missingValues(candidate) : undefined,
    gate.columns === "subset_of_input" ? newColumns(input, candidate) : undefined,
    gate.columns === "non_increasing" ? moreColumns(input, candidate) : undefined,
    gate.rows === "preserved" ? changedRows(input, candidate) : undefined,
  ].filter((violation) => violation !== undefined);
}

function lostTarget({ target }: Table, candidate: Table): string | undefined {
  if (target === undefined) return undefined;
  const isKept = candidate.target === target && candidate.columns.some(({ name }) => name === target);
  return isKept ? undefined : `Every stage must keep the target, but ${quote(target)} is gone.`;
}

/** Never says how many values are missing: that count includes the test half. */
function missingValues({ columns, idColumn }: Table): string | undefined {
  const names = columns.filter(({ name, missing }) => missing > 0 && name !== idColumn).map(({ name }) => name);
  if (names.length === 0) return undefined;
  return broken("missing: none", `values are missing, in either half, from ${list(names, MAX_NAMED)}`);
}

function newColumns(input: Table, candidate: Table): string | undefined {
  const added = addedColumns(input, candidate);
  if (added.length === 0) return undefined;
  return broken("columns: subset_of_input", `the stage's input does not have ${list(added, MAX_NAMED)}`);
}

function moreColumns(input: Table, candidate: Table): string | undefined {
  const [before, after] = [input.columns.length, candidate.columns.length];
  if (after <= before) return undefined;
  const added = list(addedColumns(input, candidate), MAX_NAMED);
  return broken("columns: non_increasing", `the columns went from ${before} to ${after}, adding ${added}`);
}

function changedRows({ rows: before }: Table, { rows: after }: Table): string | undefined {
  if (after.train !== before.train) {
    return broken("rows: preserved", `the train half's rows went from ${before.train} to ${after.train}`);
  }
  return after.test === before.test ? undefined : broken("rows: preserved", "the test half's rows changed in number");
}

function addedColumns(input: Table, candidate: Table): string[] {
  const known = new Set(input.columns.map(({ name }) => name));
  return candidate.columns.map(({ name }) => name).filter((name) => !known.has(name));
}

function broken(rule: string, how: string): string {
  return `The rule "${rule}" is broken: ${how}.`;
}
