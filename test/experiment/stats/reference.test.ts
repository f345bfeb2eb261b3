import { describe, expect, test } from "vitest";
import { type AnalysisRequest, analyze } from "../../../lib/experiment/stats/analyze.ts";
import { criticalValue, fTail } from "../../../lib/experiment/stats/distributions.ts";
import { analysisSchema, familySchema } from "../../../lib/experiment/stats/schema.ts";
import expected from "../../fixtures/stats/expected.json" with { type: "json" };

function within(value: unknown, tolerance: number): unknown {
  if (typeof value === "number") {
    return expect.toSatisfy(
      (found: number) => Math.abs(found - value) <= tolerance * Math.abs(value),
      `about ${value}`,
    );
  }
  if (Array.isArray(value)) return value.map((item) => within(item, tolerance));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, within(item, tolerance)]));
}

describe.each(expected.tables.map((table) => ({ ...table, unit: table.cases ? "case" : "replicate" })))(
  "$family by $unit, with three levels and unequal cells",
  (table) => {
    const request: AnalysisRequest = {
      metric: "score",
      family: familySchema.parse(table.family),
      direction: "maximize",
      factors: expected.factors,
      rows: table.values.map((value, row) => ({
        levels: expected.cells[table.cells[row] ?? 0] ?? {},
        value,
        case: table.cases?.[row]?.toString(),
      })),
    };

    // jstat's t distribution is good to about 1e-7, and an interval that ends near 0 magnifies that.
    test("every estimate, interval and p is within 1e-5 of statsmodels'", () => {
      const analysis = analysisSchema.parse(analyze(request));
      expect(analysis).toMatchObject({ unit: table.unit, notes: [], effects: within(table.effects, 1e-5) });
    });

    test("permutation p-values match refitting every rearrangement, and only gaussian has them", () => {
      const found = analyze(request).effects.map((effect) => effect.pPermutation);
      const near = (p: number) => expect.toSatisfy((mine: number) => Math.abs(mine - p) < 0.02, `about ${p}`);
      expect(found).toEqual(table.permutation?.map(near) ?? table.effects.map(() => undefined));
    });
  },
);

test("tail probabilities keep five digits far past 1e-16", () => {
  for (const [f, df, residualDf, p] of expected.tails) {
    expect(fTail(Number(f), Number(df), residualDf ?? Infinity), `F(${df}, ${residualDf})`).toEqual(within(p, 1e-5));
  }
});

test("t intervals have SciPy's widths", () => {
  for (const [df, width] of expected.critical) expect(criticalValue(Number(df))).toEqual(within(width, 1e-6));
});

describe.each(["maximize", "minimize"] as const)("non-inferiority of a skewed cell, to %s", (direction) => {
  const { reference, other, low, high } = expected.bootstrap;
  // Shifted so that the cell is the worse one, and the bound is a possible margin.
  const shift = direction === "maximize" ? -5 : 5;
  const edge = (direction === "maximize" ? low : high) + shift;
  const verdict = (margin: number) =>
    analyze({
      metric: "score",
      family: "gaussian",
      direction,
      factors: [{ name: "model", levels: ["a", "b"] }],
      rows: [
        ...reference.map((value) => ({ levels: { model: "a" }, value })),
        ...other.map((value) => ({ levels: { model: "b" }, value: value + shift })),
      ],
      nonInferiority: { reference: "model_a", margin },
    }).nonInferiority?.cells[0];

  test("the bound is SciPy's BCa bound, and p is 0.05 where the margin meets it", () => {
    const found = verdict(Math.abs(edge));
    expect(Math.abs(Number(found?.bound) - edge)).toBeLessThan(0.025 * (high - low));
    expect(Math.abs(Number(found?.p) - 0.05)).toBeLessThan(0.01);
  });

  test("the verdict turns as the margin passes the bound", () => {
    expect([-0.2, 0.2].map((step) => verdict(Math.abs(edge) + step)?.nonInferior)).toEqual([false, true]);
  });
});
