import fc from "fast-check";
import { expect, test } from "vitest";
import { gateViolations } from "../../lib/protocol/gates.ts";
import type { Gate } from "../../lib/protocol/stage-schema.ts";
import type { ColumnRoles, TableShape } from "../../lib/store/tables.ts";
import { SEEDED } from "./drafts.ts";

type Table = TableShape & ColumnRoles;

/** A table with the target `y` and the id column `id`, from each column's count of missing values. */
function table(missing: Record<string, number>, rows: TableShape["rows"] = { train: 7, test: 3 }): Table {
  const columns = Object.entries(missing).map(([name, count]) => ({ name, type: "number" as const, missing: count }));
  return { rows, columns, target: "y", idColumn: "id" };
}

function check(gate: Gate, input: Table, candidate: Table): string[] {
  return gateViolations({ id: "s", label: "s", name: "v1_s", fixedInput: false, gate }, input, candidate);
}

const anyTable = fc
  .tuple(
    fc.dictionary(fc.constantFrom("id", "y", "a", "b", "c"), fc.nat(1)),
    fc.record({ train: fc.nat(1), test: fc.nat(1) }),
  )
  .map(([missing, rows]) => table(missing, rows));

const anyGate: fc.Arbitrary<Gate> = fc.record(
  {
    missing: fc.constant("none"),
    columns: fc.constantFrom("subset_of_input", "non_increasing"),
    rows: fc.constant("preserved"),
  },
  { requiredKeys: [] },
);

test("exactly the rules that are broken are reported, each once", () => {
  fc.assert(
    fc.property(anyGate, anyTable, anyTable, (gate, input, candidate) => {
      const has = ({ columns }: Table, name: string): boolean => columns.some((column) => column.name === name);
      const holds: Record<string, boolean> = {
        "missing: none": candidate.columns.every(({ name, missing }) => name === "id" || missing === 0),
        "columns: subset_of_input": candidate.columns.every(({ name }) => has(input, name)),
        "columns: non_increasing": candidate.columns.length <= input.columns.length,
        "rows: preserved": input.rows.train === candidate.rows.train && input.rows.test === candidate.rows.test,
      };
      const rules = Object.entries(gate).map((rule) => rule.join(": "));
      const broken = [...(has(candidate, "y") ? [] : ["keep the target"]), ...rules.filter((rule) => !holds[rule])];
      expect(check(gate, input, candidate)).toEqual(broken.map((rule) => expect.stringContaining(rule)));
    }),
    SEEDED,
  );
});

test("a refusal does not reveal how many values are missing", () => {
  fc.assert(
    fc.property(anyGate, anyTable, anyTable, fc.integer({ min: 2, max: 999 }), (gate, input, candidate, factor) => {
      const columns = candidate.columns.map((column) => ({ ...column, missing: column.missing * factor }));
      expect(check(gate, input, { ...candidate, columns })).toEqual(check(gate, input, candidate));
    }),
    SEEDED,
  );
});

test("a refusal names the rule and only the offending columns", () => {
  const input = table({ id: 0, y: 0, age: 4 });
  const candidate = table({ id: 2, y: 0, age: 1, bmi: 0 }, { train: 6, test: 3 });
  expect(check({ missing: "none", columns: "subset_of_input", rows: "preserved" }, input, candidate)).toEqual([
    'The rule "missing: none" is broken: values are missing, in either half, from age.',
    `The rule "columns: subset_of_input" is broken: the stage's input does not have bmi.`,
    `The rule "rows: preserved" is broken: the train half's rows went from 7 to 6.`,
  ]);
  expect(check({ columns: "non_increasing" }, input, candidate)).toEqual([
    'The rule "columns: non_increasing" is broken: the columns went from 3 to 4, adding bmi.',
  ]);
});

test("thirty columns are named, and the rest counted", () => {
  const wide = table({ y: 0, ...Object.fromEntries(Array.from({ length: 45 }, (_, n) => [`c${n + 1}`, 1])) });
  expect(check({ missing: "none" }, wide, wide)).toEqual([expect.stringMatching(/ c29, c30 and 15 more\.$/)]);
});

test("the target must stay the target, where there is one", () => {
  const input = table({ y: 0, a: 0 });
  expect(check({}, input, { ...input, target: "a" })).toEqual(['Every stage must keep the target, but "y" is gone.']);
  expect(check({}, { ...input, target: undefined }, { ...table({ a: 0 }), target: undefined })).toEqual([]);
});
