import fc from "fast-check";
import { expect, test } from "vitest";
import { type AnalysisRow, analyze } from "../../../lib/experiment/stats/analyze.ts";
import type { Family } from "../../../lib/experiment/stats/schema.ts";

const factors = [
  { name: "model", levels: ["a", "b", "c"] },
  { name: "critic", levels: ["off", "on"] },
];
const SLOTS = ["a", "b", "c"].flatMap((model) =>
  ["off", "on"].flatMap((critic) => [0, 0, 0, 1, 2, 3, 4].map((id) => ({ levels: { model, critic }, id }))),
);

/** Sevenths and the like, whose sums round differently in each order. */
const VALUES: Record<Family, (draw: number) => number> = {
  gaussian: (draw) => draw / 7 - 5,
  gamma: (draw) => draw / 7,
  poisson: (draw) => draw,
  negbin: (draw) => draw * draw,
  beta: (draw) => draw / 101,
};

const run = fc.record({
  draw: fc.option(fc.integer({ min: 1, max: 100 }), { freq: 25 }),
  cost: fc.integer({ min: 0, max: 50 }),
  failed: fc.boolean(),
  cutOff: fc.boolean(),
  place: fc.noBias(fc.integer()),
});

test.each(Object.keys(VALUES).flatMap((family) => ["replicate", "case"].map((unit) => [family, unit])))(
  "%s by %s: neither the order of the rows nor the names of the cases moves any figure by a bit",
  (family: Family, unit) => {
    const analysisOf = (rows: AnalysisRow[]) => {
      const nonInferiority = { reference: "critic_off__model_a", margin: 0.5 };
      return analyze({ metric: "m", family, direction: "maximize", factors, rows, nonInferiority });
    };
    let estimated = 0;
    fc.assert(
      fc.property(fc.array(run, { minLength: SLOTS.length, maxLength: SLOTS.length }), (runs) => {
        const rowsOf = (caseName: (id: number) => string) =>
          runs.map(({ draw, cost, ...rest }, at) => ({
            ...rest,
            levels: SLOTS[at].levels,
            case: unit === "case" ? caseName(SLOTS[at].id) : undefined,
            value: draw === null ? null : VALUES[family](draw),
            costUsd: cost / 13,
          }));
        const analysis = analysisOf(rowsOf(String));
        const shuffled = rowsOf((id) => `case ${9 - id}`).sort((a, b) => a.place - b.place);
        expect(analysisOf(shuffled)).toEqual(analysis);
        if (analysis.effects.length > 0) estimated++;
      }),
      { seed: 1, numRuns: 5, endOnFailure: true },
    );
    expect(estimated).toBeGreaterThan(2);
  },
);
