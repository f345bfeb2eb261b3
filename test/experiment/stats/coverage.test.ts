import { expect, test } from "vitest";
import { UNBOUNDED } from "../../../lib/experiment/stats/bounds.ts";
import { gatherCells } from "../../../lib/experiment/stats/cells.ts";
import { normalQuantile } from "../../../lib/experiment/stats/distributions.ts";
import { estimateEffects } from "../../../lib/experiment/stats/effects.ts";
import { fitCases } from "../../../lib/experiment/stats/fit-cases.ts";
import { fitReplicates } from "../../../lib/experiment/stats/fit-replicates.ts";
import type { AnalysisRow } from "../../../lib/experiment/stats/request.ts";
import { seededRandom } from "../../../lib/experiment/stats/resampling.ts";
import { termsOf } from "../../../lib/experiment/stats/terms.ts";

const TRIALS = 2000;
const factors = [
  { name: "model", levels: ["a", "b", "c"] },
  { name: "critic", levels: ["off", "on"] },
];
const grid = ["a", "b", "c"].flatMap((model) => ["off", "on"].map((critic) => ({ model, critic })));

function noise(seed: number) {
  const random = seededRandom(seed);
  return () => normalQuantile(random());
}

/** How often each interval covers zero, then how often each joint test stays above 0.05. Permutations play no part. */
function coverage(draw: () => AnalysisRow[]): number[] {
  const hits: number[] = [];
  for (let trial = 0; trial < TRIALS; trial++) {
    const { unit, cells } = gatherCells({
      metric: "m",
      family: "gaussian",
      direction: "maximize",
      factors,
      rows: draw(),
    });
    const fit = (unit === "case" ? fitCases : fitReplicates)("gaussian", cells);
    const effects = estimateEffects(termsOf(factors), fit, UNBOUNDED).tested.map(({ effect }) => effect);
    const intervals = effects.flatMap((effect) => (effect.df === 1 ? [effect] : []));
    const covered = [...intervals, ...effects.flatMap((effect) => effect.contrasts ?? [])].map(
      ({ low, high }) => Number(low) <= 0 && Number(high) >= 0,
    );
    const calm = effects.filter(({ df }) => df > 1).map(({ p }) => p > 0.05);
    for (const [index, hit] of [...covered, ...calm].entries()) hits[index] = (hits[index] ?? 0) + Number(hit);
  }
  return hits.map((count) => count / TRIALS);
}

const nominal = Array.from({ length: 6 }, () => expect.toSatisfy((rate: number) => rate >= 0.93 && rate <= 0.97));

/** Each case has its own difficulty and its own liking for each cell, which replicates do not average away. */
function caseRows(normal: () => number): AnalysisRow[] {
  return Array.from({ length: 10 }).flatMap((_, id) => {
    const difficulty = 2 * normal();
    return grid.flatMap((levels) => {
      const centre = difficulty + normal();
      return [1, 2, 3].map(() => ({ levels, case: `case-${id}`, value: centre + normal() / 2 }));
    });
  });
}

test("with no true effect, 95% intervals cover zero 93 to 97% of the time in unequal cells", () => {
  const normal = noise(1);
  const rates = coverage(() =>
    grid.flatMap((levels, cell) => Array.from({ length: 3 + cell }, () => ({ levels, value: normal() }))),
  );
  expect(rates).toEqual(nominal);
});

test("with no true effect, 95% intervals cover zero 93 to 97% of the time across cases", () => {
  const normal = noise(2);
  const rates = coverage(() => caseRows(normal));
  expect(rates).toEqual(nominal);
});
