import fc from "fast-check";
import { expect, test } from "vitest";
import { passes } from "../../../lib/experiment/report/baseline.ts";
import { baselineOf, type ComparisonRequest, compareWithBaseline } from "../../../lib/experiment/stats/baseline.ts";
import { FROM_ZERO, PROPORTION } from "../../../lib/experiment/stats/bounds.ts";
import { pairedInterval, unpairedInterval } from "../../../lib/experiment/stats/mean-interval.ts";

/** Each case's value, or its replicates' values. */
type Values = (number | null | (number | null)[])[];

const SCALE = { least: 1, most: 5 };
const times = (count: number, value: number) => Array.from({ length: count }, () => value);
const rowsOf = (values: Values, cell = "base") =>
  values.flatMap((each, at) => [each].flat().map((value, replicate) => ({ cell, case: `c${at}`, replicate, value })));

function compare(before: Values, after: Values, more: Partial<ComparisonRequest> = {}) {
  const baseline = baselineOf(rowsOf(before), "value");
  return compareWithBaseline({ baseline, rows: rowsOf(after), margin: 0.05, direction: "maximize", ...more });
}

/** Tango's statistic for b gains and c losses in n pairs, in its closed form. */
function tango(b: number, c: number, n: number, delta: number): number {
  const linear = -b - c + (2 * n - b + c) * delta;
  const q = (Math.sqrt(linear ** 2 + 8 * n * c * delta * (1 - delta)) - linear) / (4 * n);
  return (b - c - n * delta) / Math.sqrt(n * (2 * q + delta * (1 - delta)));
}

test.each([
  [6, 50, 200],
  [0, 0, 200],
  [0, 1, 44],
  [7, 0, 20],
])("with %i gains and %i losses in %i pairs, the interval is Tango's", (b, c, n) => {
  const { low, high } = pairedInterval([...times(b, 1), ...times(c, -1), ...times(n - b - c, 0)], PROPORTION, 0.05);
  expect([tango(b, c, n, low), tango(b, c, n, high)]).toEqual([expect.closeTo(1.96, 3), expect.closeTo(-1.96, 3)]);
});

test("56 of 70 against 48 of 80, unpaired, gives Newcombe's interval", () => {
  const interval = unpairedInterval(
    [...times(56, 1), ...times(14, 0)],
    [...times(48, 1), ...times(32, 0)],
    PROPORTION,
    0.05,
  );
  expect(interval).toMatchObject({ low: expect.closeTo(0.0524, 4), high: expect.closeTo(0.3339, 4) });
});

const score = fc.option(fc.integer({ min: 1, max: 5 }), { freq: 12 });
const cases = fc.array(fc.tuple(score, score), { minLength: 30, maxLength: 30 });

test("losing a value never raises either end of the interval, and never makes a change pass", () => {
  const margins = fc.constantFrom(0, 0.5, 1);
  const property = fc.property(cases, cases, fc.nat(29), margins, (before, after, at, margin) => {
    const damaged = after.with(at, [null, after[at]?.[1] ?? null]);
    const [whole, lost] = [after, damaged].map((values) => compare(before, values, { margin, bounds: SCALE }).cells[0]);
    if (!whole || !lost) throw new Error("No cell was compared");
    for (const end of ["low", "high"] as const) expect(lost[end]).toBeLessThanOrEqual(Number(whole[end]) + 1e-9);
    for (const allow of [true, false]) expect(passes(lost, allow) && !passes(whole, allow)).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("results pass against their own export, lost values and all, in any order", () => {
  const property = fc.property(cases, (values) => {
    const own = compare(values, values, { margin: 0, bounds: SCALE });
    expect(own.cells).toMatchObject([{ verdict: "no_worse", difference: 0, worse: [], better: [] }]);
    expect(compare(values, values, { margin: 0, bounds: SCALE, rows: rowsOf(values).reverse() })).toEqual(own);
  });
  fc.assert(property, { seed: 1 });
});

test("when lower is better a rise is the loss, and a failed run's low cost is no gain", () => {
  const cost = { direction: "minimize", bounds: FROM_ZERO } as const;
  const [cheap, dear] = [times(20, 2), times(20, 3)];
  expect(compare(cheap, dear, cost).cells).toMatchObject([{ verdict: "worse", difference: 1, worseCount: 20 }]);
  expect(compare(dear, cheap, cost).cells).toMatchObject([{ verdict: "no_worse", difference: -1, betterCount: 20 }]);
  const rows = rowsOf(cheap).map((row, at) => ({ ...row, failed: at === 0 }));
  const failing = compare(dear, [], { ...cost, rows });
  expect([failing.cells[0]?.lost, passes(failing, true)]).toEqual([1, false]);
});

test("that no case got worse counts only once every case has been run", () => {
  const design = { cells: ["base"], cases: rowsOf(times(100, 1)).map((row) => row.case), replicates: 1 };
  const after = (count: number, more = {}) => compare(times(100, 1), times(count, 1), more);
  expect(compare([1, 0], [1, 0]).verdict).toBe("no_worse");
  expect(after(10)).toMatchObject({ verdict: "unclear", complete: true });
  expect(after(90, { design })).toMatchObject({ verdict: "unclear", complete: false, cells: [{ pending: 10 }] });
  expect(after(90, { design: { ...design, isSample: true } }).verdict).toBe("no_worse");
  expect(after(90, { design: { ...design, isSample: true }, alpha: 0.001 }).verdict).toBe("unclear");
});

test("the cases said to be needed do settle an unclear comparison", () => {
  const repeated = (count: number) => {
    const values = (wrong: number) => Array.from({ length: count }, (_, at) => Number(at % 20 !== wrong));
    return compare(values(0), values(1)).cells[0];
  };
  const needed = repeated(100)?.needed ?? 0;
  expect([repeated(100)?.verdict, repeated(needed)?.verdict]).toEqual(["unclear", "no_worse"]);
  expect(repeated(Math.floor(needed / 2))?.verdict).toBe("unclear");
});

test("the worst cell decides, and what only one side has is named and left out", () => {
  const [right, wrong] = [times(30, 1), times(30, 0)];
  const baseline = baselineOf(
    ["a", "b", "old"].flatMap((cell) => rowsOf(right, cell)),
    "value",
  );
  const rows = [...rowsOf([...right, 0], "a"), ...rowsOf(wrong, "b"), ...rowsOf(wrong, "new")];
  expect(compare(right, [], { baseline, rows })).toMatchObject({
    verdict: "worse",
    cells: [{ verdict: "no_worse", n: 30 }, { verdict: "worse" }],
    notes: [/: new\.$/, /: old\.$/, /: c30\.$/].map((end) => expect.stringMatching(end)),
  });
});

test("without cases the replicates are two samples, and equal ones prove nothing", () => {
  const sample = (values: number[]) => values.map((value, replicate) => ({ cell: "base", replicate, value }));
  const verdict = (before: number[], after: number[]) =>
    compare([1], [], { baseline: baselineOf(sample(before), "value"), rows: sample(after) }).verdict;
  expect([verdict([1], [1]), verdict(times(80, 1), times(80, 1))]).toEqual(["unclear", "no_worse"]);
  expect([verdict([7], [3]), verdict([7, 8, 9], [1, 2, 3])]).toEqual(["unclear", "worse"]);
  expect(() => compare([1], [], { rows: sample([1]) })).toThrow("The baseline has cases, and the experiment has none");
});

test("stale rows count only in a file that has no others, and two versions of a run are refused", () => {
  const row = (stale: string, value: string) => ({ cell: "base", case: "a", replicate: "1", stale, value });
  const valuesOf = (...rows) => baselineOf(rows, "value").cells[0]?.values;
  expect(valuesOf(row("TRUE", "0"), row("false", "1"))).toEqual([["a", 1]]);
  expect(valuesOf(row("true", "0"))).toEqual([["a", 0]]);
  expect(() => valuesOf(row("true", "0"), row("true", "1"))).toThrow("two rows");
  expect(() => valuesOf(row("false", "n/a"))).toThrow("must hold numbers");
});

test("a baseline or a margin on another scale is refused", () => {
  expect(() => compare([75], [1], { bounds: PROPORTION })).toThrow("75 in the baseline");
  expect(() => compare([1], [0], { bounds: PROPORTION, margin: 5 })).toThrow("would pass any change");
});
