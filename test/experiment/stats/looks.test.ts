import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { analyze, effectsOf } from "../../../lib/experiment/stats/analyze.ts";
import { boundariesOf } from "../../../lib/experiment/stats/boundaries.ts";
import { PROPORTION } from "../../../lib/experiment/stats/bounds.ts";
import { normalQuantile } from "../../../lib/experiment/stats/distributions.ts";
import { areEffectsKnown, planLooks } from "../../../lib/experiment/stats/looks.ts";
import { seededRandom } from "../../../lib/experiment/stats/resampling.ts";

const { designs } = JSON.parse(readFileSync("test/fixtures/stats/boundaries.json", "utf8"));

test.each(designs)("the boundaries for $fractions at $alpha are rpact's", ({ fractions, alpha, z }) => {
  expect(boundariesOf(fractions, alpha)).toEqual(z.map((value) => expect.closeTo(value, 3)));
});

test("looks come at each tenth, from ten blocks up, and the last sees them all", () => {
  const counts = (blocks: number) => planLooks(blocks, 1).map((look) => look.blocks);
  expect([counts(200), counts(25), counts(4)]).toEqual([
    [20, 40, 60, 80, 100, 120, 140, 160, 180, 200],
    [10, 13, 15, 18, 20, 23, 25],
    [4],
  ]);
  expect(planLooks(4, 3)[0].alpha).toBeCloseTo(0.05, 6);
});

const factor = (name: string, count = 2) => ({ name, levels: Array.from({ length: count }, (_, at) => String(at)) });
const cross = (factors) =>
  factors.reduce(
    (cells, { name, levels }) => cells.flatMap((cell) => levels.map((level) => ({ ...cell, [name]: level }))),
    [{}],
  );
const BASE = { metric: "m", family: "gaussian", direction: "maximize" };
const normalOf = (random) => () => normalQuantile(random() || 0.5);

/** Sweeps as the dispatcher does. `block` draws a case, and returns what gives each cell's value on it. */
function simulate({ factors, cases, margin, block, bounds, times }) {
  const [random, looks, cells] = [
    seededRandom(21),
    planLooks(cases, factors.flatMap(({ levels }) => levels.slice(1)).length),
    cross(factors),
  ];
  const total = { findings: 0, used: 0 };
  for (let time = 0; time < times; time++) {
    const rows = [];
    for (const { blocks, alpha } of looks) {
      while (rows.length < blocks * cells.length) {
        const [id, scoreOf] = [String(rows.length), block(random)];
        for (const levels of cells) rows.push({ levels, case: id, value: scoreOf(levels) });
      }
      const request = { ...BASE, factors, rows, bounds, alpha };
      if (blocks < cases && !areEffectsKnown(request, blocks, margin)) continue;
      total.findings += Number(effectsOf(request).some(({ pHolm }) => pHolm < 0.05));
      total.used += blocks / cases;
      break;
    }
  }
  return { findings: total.findings / times, used: total.used / times };
}

const noise = (random) => {
  const [normal, difficulty] = [normalOf(random), random()];
  return () => difficulty + normal();
};

/** A case is hard or easy for every cell, and the level 1 of `a` adds `gain` to the chance of a right answer. */
const rightOrWrong = (gain: number) => (random) => {
  const chance = random() < 0.5 ? 0.55 : 0.85;
  return ({ a }) => Number(random() < chance + gain * Number(a));
};

const TIMES = Number(process.env.SIMULATIONS ?? 2000);

describe("with early stopping", () => {
  test.each([
    ["one factor", [factor("a")], 100, noise],
    ["a pair of factors", [factor("a"), factor("b")], 60, noise],
    ["a factor of three levels", [factor("a", 3)], 60, noise],
    ["a right-or-wrong metric", [factor("a")], 100, rightOrWrong(0)],
  ])("%s with no effect gives about 1 false finding in 20, or fewer", (name, factors, cases, block) => {
    const { findings } = simulate({ factors, cases, margin: 0.02, block, times: TIMES });
    if (process.env.SIMULATIONS) console.log(name, findings);
    // Two standard errors above 5%.
    expect(findings).toBeLessThan(0.06);
    expect(findings).toBeGreaterThan(0.02);
  });

  test("a sweep planned for 3 points needs under 40% of its runs when the effect is 10", () => {
    // 80% power at 3 points, where a case's difference has a variance of 0.37.
    const cases = Math.round((2.8 ** 2 * 0.37) / 0.03 ** 2);
    const found = simulate({
      factors: [factor("a")],
      cases,
      margin: 0.03,
      block: rightOrWrong(0.1),
      bounds: PROPORTION,
      times: TIMES / 20,
    });
    if (process.env.SIMULATIONS) console.log(cases, found);
    expect([found.used < 0.4, found.findings]).toEqual([true, 1]);
  });

  test("cells that have agreed on every case are inside the margin only once enough cases have", () => {
    const isKnown = (blocks: number, scoreOf: (at: number) => number) => {
      const rows = Array.from({ length: blocks }, (_, at) =>
        ["0", "1"].map((a) => ({ levels: { a }, case: String(at), value: scoreOf(at) })),
      );
      return areEffectsKnown(
        { ...BASE, factors: [factor("a")], rows: rows.flat(), bounds: PROPORTION, alpha: 0.01 },
        blocks,
        0.05,
      );
    };
    for (const scoreOf of [() => 1, (at: number) => at % 2])
      expect([isKnown(20, scoreOf), isKnown(100, scoreOf)]).toEqual([false, true]);
  });

  test("an analysis at a look's level has wider intervals and larger p, and says why", () => {
    const normal = normalOf(seededRandom(1));
    const rows = Array.from({ length: 40 }, (_, at) => ({ levels: { a: String(at % 2) }, value: (at % 2) + normal() }));
    const [usual, looked] = [undefined, 0.001].map((alpha) =>
      analyze({ ...BASE, factors: [factor("a")], rows, alpha }),
    );
    // Student's t with 38 degrees of freedom, at 0.0005 and at 0.025.
    expect(
      (looked.effects[0].high - looked.effects[0].low) / (usual.effects[0].high - usual.effects[0].low),
    ).toBeCloseTo(3.5657 / 2.0244, 3);
    expect([looked.effects[0].pHolm, looked.notes]).toEqual([
      Math.min(1, (usual.effects[0].pHolm * 0.05) / 0.001),
      [expect.stringContaining("stop early")],
    ]);
  });
});

describe.each(["cases", "replicates"])("where shared turns carry most of the noise, with %s as blocks", (kind) => {
  test("95% intervals cover 93 to 97%, for the factors above and below the shared part", () => {
    const normal = normalOf(seededRandom(2));
    const factors = [factor("above"), factor("below")];
    const covered = { above: 0, below: 0, unblocked: 0 };
    const covers = ({ low, high }, truth: number) => Number(low <= truth && truth <= high);
    for (let time = 0; time < TIMES; time++) {
      const rows = Array.from({ length: 12 }, (_, replicate) => {
        const upstream = [3 * normal(), 3 * normal()];
        return cross(factors).map((levels) => ({
          levels,
          value: upstream[levels.above] + 2 * levels.above + 1 * levels.below + normal(),
          shared: levels.below === "1",
          ...(kind === "cases" ? { case: `c${replicate}`, replicate: 1 } : { replicate }),
        }));
      }).flat();
      const [above, below] = effectsOf({ ...BASE, factors, rows });
      covered.above += covers(above, 2);
      covered.below += covers(below, 1);
      covered.unblocked += covers(
        effectsOf({ ...BASE, factors, rows: rows.map(({ levels, value }) => ({ levels, value })) })[0],
        2,
      );
    }
    if (process.env.SIMULATIONS) console.log(kind, covered);
    for (const count of [covered.above, covered.below])
      expect(Math.abs(count / TIMES - 0.95)).toBeLessThanOrEqual(0.02);
    expect(covered.unblocked / TIMES).toBeLessThan(0.9);
  });
});
