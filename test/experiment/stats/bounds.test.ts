import fc from "fast-check";
import { expect, test } from "vitest";
import { type AnalysisRequest, analyze } from "../../../lib/experiment/stats/analyze.ts";

function run(table: number[][], rest: Partial<AnalysisRequest> = {}, hasCases = false) {
  const rows = table.flatMap((values, cell) =>
    values.map((value, id) => ({ levels: { model: `m${cell}` }, value, case: hasCases ? String(id) : undefined })),
  );
  const factors = [{ name: "model", levels: table.map((_, cell) => `m${cell}`) }];
  return analyze({ metric: "score", family: "gaussian", direction: "maximize", factors, rows, ...rest });
}

const passes = (count: number, of: number) => Array.from({ length: of }, (_, at) => Number(at < count));

test("every interval holds its estimate, and stays within what the metric allows", () => {
  const table = fc.array(fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 2, maxLength: 4 }), {
    minLength: 2,
    maxLength: 3,
  });
  const ascending = (...values: number[]) => expect(values).toEqual(values.toSorted((a, b) => a - b));
  fc.assert(
    fc.property(table, fc.constantFrom("gaussian", "gamma", "poisson"), fc.boolean(), (values, family, hasCases) => {
      const { cells, effects, scale } = run(values, { family, bounds: { least: 1, most: 5 } }, hasCases);
      for (const { low, mean, high } of cells) ascending(1, low, mean, high, 5);
      const [least, most] = scale === "ratio" ? [0.2, 5] : [-4, 4];
      for (const { low, effect, high } of effects.flatMap((term) => term.contrasts ?? term))
        ascending(least, low, effect, high, most);
    }),
    { seed: 1, numRuns: 40 },
  );
});

test("0s and 1s are a pass rate, unless the bounds or the family say otherwise", () => {
  const table = [passes(3, 4), passes(1, 4)];
  expect(run(table)).toMatchObject({ cells: [{ high: 1 }, { low: 0 }], effects: [{ effect: -0.5, low: -1 }] });
  for (const rest of [{ family: "poisson" }, { bounds: { least: 0, most: Infinity } }] as const) {
    expect(run(table, rest).cells[0]).toMatchObject({ low: 0, high: expect.closeTo(1.5456, 4) });
  }
});

test("a family's range bounds its intervals", () => {
  expect(run([[0.1, 9]], { family: "gamma" }).cells[0]?.low).toBe(0);
  expect(run([[0.1, 0.9]], { family: "beta" }).cells[0]).toMatchObject({ low: 0, high: 1 });
});

test("passing every time is not certainty: at the interval's end, that happens one time in twenty", () => {
  const [all, none] = run([passes(5, 5), passes(0, 5)]).cells;
  expect([all.low ** 5, all.high]).toEqual([expect.closeTo(0.05, 12), 1]);
  expect([none.low, (1 - none.high) ** 5]).toEqual([0, expect.closeTo(0.05, 12)]);
});

test("a value beyond the bounds is refused, by where it is", () => {
  const bounds = { least: 1, most: 5 };
  expect(() => run([[2], [6]], { bounds }, true)).toThrow(
    "score is 6 in a run with model m1, case 0, which is above its upper bound of 5",
  );
  expect(() => run([[0]], { bounds })).toThrow("below its lower bound of 1");
});
