import { list, nearest, quote } from "../../../base/phrases.ts";
import { ROW_KEY } from "../../../store/tables.ts";
import { DataError } from "../files.ts";
import { MAX_COLUMNS } from "../limits.ts";

/** Refuses names that SQL, which ignores case, couldn't tell apart. */
export function checkNames(names: readonly string[], where: string, advice: string = ""): void {
  const refusal = (problem: string): DataError => new DataError(`${where}: ${problem}${advice}`);
  if (names.length > MAX_COLUMNS) throw refusal(`there are more than ${MAX_COLUMNS} columns`);
  const seen = new Map<string, number>();
  for (const [index, name] of names.entries()) {
    const folded = name.toLowerCase();
    const earlier = seen.get(folded);
    if (name.trim() === "") throw refusal(`column ${index + 1} has no name. Name it or remove it`);
    if (name.includes("\0")) throw refusal(`the name of column ${index + 1} holds a NUL character`);
    if (folded === ROW_KEY) throw refusal(`the name ${quote(name)} is kept for the row key. Rename that column`);
    if (earlier !== undefined) {
      throw refusal(`columns ${earlier + 1} and ${index + 1} are both named ${quote(name)}, ignoring case. Rename one`);
    }
    seen.set(folded, index);
  }
}

/** `purpose` says what named the column, such as "the target". */
export function requireColumn(name: string | undefined, names: readonly string[], purpose: string): void {
  if (name === undefined || names.includes(name)) return;
  const near = nearest(name, names);
  const advice = near === undefined ? `The columns are ${list(names)}` : `Did you mean ${quote(near)}?`;
  throw new DataError(`There is no column ${quote(name)} for ${purpose}. ${advice}`);
}

/** The halves may order their columns differently. */
export function requireSameColumns(train: readonly string[], test: readonly string[]): void {
  const lacking = train.filter((name) => !test.includes(name));
  const extra = test.filter((name) => !train.includes(name));
  const differences = [
    ...(lacking.length > 0 ? [`lacks ${list(lacking)}`] : []),
    ...(extra.length > 0 ? [`adds ${list(extra)}`] : []),
  ];
  if (differences.length > 0) {
    throw new DataError(`Both halves need the same columns, but the test file ${differences.join(" and ")}`);
  }
}
