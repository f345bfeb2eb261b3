import { expect, test } from "vitest";
import { compareWithBaseline } from "../../../lib/experiment/stats/baseline.ts";
import { type Bounds, PROPORTION, UNBOUNDED } from "../../../lib/experiment/stats/bounds.ts";
import { type Random, seededRandom } from "../../../lib/experiment/stats/resampling.ts";

const SIMULATIONS = 2000;
const IDS = Array.from({ length: 200 }, (_, at) => String(at));

/** Draws a case, and returns how to draw one run of it before and after a change that loses `loss` on average. */
type Model = (random: Random, loss: number) => { before: () => number; after: () => number };
type Setting = { model: Model; margin: number; replicates: number; bounds: Bounds };

/** A share `noise` of the cases are a coin toss, and the rest always right or always wrong. The change breaks cases. */
function passRate(accuracy: number, noise: number): Model {
  return (random, loss) => {
    const chance = random() < noise ? 0.5 : Number(random() < (accuracy - noise / 2) / (1 - noise));
    const left = random() < loss / accuracy ? 0 : chance;
    return { before: () => Number(random() < chance), after: () => Number(random() < left) };
  };
}

/** Scores of 2 to 5, with a mean of 4, that the judge may miss by a point. The change takes a few cases down to 1. */
const judged: Model = (random, loss) => {
  const quality = 3 + Math.floor(3 * random());
  const score = () => quality + (quality < 5 && random() < 0.4 ? Math.sign(random() - 0.5) : 0);
  return { before: score, after: random() < loss / 3 ? () => 1 : score };
};

const normal: Model = (random, loss) => {
  const noise = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return { before: noise, after: () => noise() - loss };
};

function rates({ model, margin, replicates, bounds }: Setting, loss: number, count: number) {
  const random = seededRandom(21);
  const meanOf = (draw: () => number) => Array.from({ length: replicates }, draw).reduce((a, b) => a + b) / replicates;
  const seen = { no_worse: 0, worse: 0, unclear: 0 };
  for (let simulation = 0; simulation < count; simulation++) {
    const cases = IDS.map((id) => ({ id, ...model(random, loss) }));
    const values = cases.map(({ id, before }): [string, number] => [id, meanOf(before)]);
    const rows = cases.map(({ id, after }) => ({ cell: "base", case: id, value: meanOf(after) }));
    const baseline = { metric: "Score", cells: [{ cell: "base", values }] };
    seen[compareWithBaseline({ baseline, rows, margin, bounds, direction: "maximize" }).verdict] += 1 / count;
  }
  return seen;
}

const binary = (accuracy: number, noise: number, margin: number, replicates: number): Setting => ({
  model: passRate(accuracy, noise),
  margin,
  replicates,
  bounds: PROPORTION,
});
const SCALE = { least: 1, most: 5 };

// The last figure is the least share of harmless edits that must pass.
test.each<[string, Setting, number]>([
  ["accuracy 0.75, 10% noisy, margin 0.05", binary(0.75, 0.1, 0.05, 1), 0.75],
  ["accuracy 0.75, 30% noisy, margin 0.05", binary(0.75, 0.3, 0.05, 1), 0.4],
  ["accuracy 0.75, 30% noisy, margin 0.05, 3 replicates", binary(0.75, 0.3, 0.05, 3), 0.78],
  ["accuracy 0.5, 80% noisy, margin 0.1", binary(0.5, 0.8, 0.1, 1), 0.55],
  ["accuracy 0.9, 4% noisy, margin 0.05", binary(0.9, 0.04, 0.05, 1), 0.92],
  ["accuracy 0.9, 4% noisy, margin 0.03, 5 replicates", binary(0.9, 0.04, 0.03, 5), 0.95],
  ["accuracy 0.95, 1% noisy, margin 0.02", binary(0.95, 0.01, 0.02, 1), 0.55],
  ["accuracy 0.95, 4% noisy, margin 0.01", binary(0.95, 0.04, 0.01, 1), 0.12],
  ["a judge, margin 0.15", { model: judged, margin: 0.15, replicates: 1, bounds: SCALE }, 0.8],
  ["a judge, margin 0.1, 3 replicates", { model: judged, margin: 0.1, replicates: 3, bounds: SCALE }, 0.8],
  ["no bounds, margin 0.3", { model: normal, margin: 0.3, replicates: 1, bounds: UNBOUNDED }, 0.78],
])(
  "%s: a change that is worse by the margin rarely passes, and a harmless one is rarely called worse",
  (_, setting, power) => {
    expect(rates(setting, setting.margin, SIMULATIONS).no_worse).toBeLessThanOrEqual(0.05);
    const harmless = rates(setting, 0, SIMULATIONS / 4);
    expect(harmless.worse).toBeLessThanOrEqual(0.05);
    expect(harmless.no_worse).toBeGreaterThanOrEqual(power);
  },
);
