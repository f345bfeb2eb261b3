import { describe, expect, it } from "vitest";
import { describeTable } from "../../../lib/data/duckdb/describe.ts";
import { folder, patients, table } from "./tables.ts";

async function summaryOf(values: string) {
  const train = `SELECT row_number() OVER () AS _row, v AS "odd ""name""" FROM unnest(${values}) t(v)`;
  return (await describeTable(await table({ train }), folder()))[0];
}

describe("a table's description", () => {
  it("comes from the train half alone", async () => {
    const summaries = await describeTable(await patients(), folder());
    expect(summaries[1]).toMatchObject({ missing: 1, distinct: 2, min: 20, max: 40, mean: 30, stddev: 14.1421 });
    expect(JSON.stringify(summaries)).not.toContain("secret");
  });

  it("lists the five commonest values, clipped, with ties in order", async () => {
    const summary = await summaryOf("['f', 'e', 'z', 'z', 'c', 'b', repeat('a', 99), NULL]");
    expect(summary?.top).toEqual([
      ["z", 2],
      [`${"a".repeat(40)}…`, 1],
      ["b", 1],
      ["c", 1],
      ["e", 1],
    ]);
  });

  it("gives many different numbers a range and averages instead, with whole digits kept", async () => {
    const summary = await summaryOf("range(1234567, 1234578)");
    expect(summary).toMatchObject({ min: 1234567, max: 1234577, median: 1234572, stddev: 3.31662 });
    expect(summary).not.toHaveProperty("top");
  });

  it("counts NaN as missing, and leaves out figures that don't exist", async () => {
    const empty = await summaryOf("['nan'::DOUBLE, NULL]");
    expect(empty).toStrictEqual({ name: 'odd "name"', type: "number", missing: 2, distinct: 0 });
    const extreme = await summaryOf("[-1e300, 1e300, 'inf'::DOUBLE]");
    expect(extreme).toMatchObject({ min: -1e300, max: "inf" });
    expect(extreme).not.toHaveProperty("mean");
  });

  it("covers every column of a wide table, in order", async () => {
    const values = Array.from({ length: 70 }, (_, at) => at);
    const wide = await table({ train: `SELECT 0::BIGINT AS _row, ${values.map((at) => `${at}::BIGINT AS c${at}`)}` });
    expect((await describeTable(wide, folder())).map(({ max }) => max)).toEqual(values);
  });

  it("gives dates a range", async () => {
    const summary = await summaryOf("[DATE '2024-03-01', DATE '2023-01-31']");
    expect(summary).toMatchObject({ min: "2023-01-31", max: "2024-03-01" });
  });
});
