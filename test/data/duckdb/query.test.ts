import { describe, expect, it } from "vitest";
import { patients, query, refusal } from "./tables.ts";

describe("a query", () => {
  it("sees the train half, with its target, and nothing of the test half", async () => {
    expect(await query("FROM train ORDER BY _row DESC", { train: await patients() })).toEqual({
      columns: ["_row", "id", "age", "ward", "outcome"],
      rows: [
        [4, "e", 40, "1", "ill"],
        [2, "c", null, "2", "ill"],
        [0, "a", 20, "1", "well"],
      ],
      truncated: false,
    });
  });

  it("joins tables by quoted names, and opens only those it names", async () => {
    const table = await patients();
    const tables = { "dataset:x": table, "my-data": table, unused: { ...table, train: "missing.parquet" } };
    const sql = 'WITH x AS (FROM "dataset:x"), y AS (FROM x) SELECT count(*) FROM y JOIN "My-Data" USING (id)';
    expect((await query(sql, tables)).rows).toEqual([[3]]);
  });

  it.each(["DESCRIBE train", "SUMMARIZE train", "PIVOT train ON ward IN ('1')", "UNPIVOT train ON id, ward"])(
    "may be %s",
    async (sql) => {
      expect((await query(sql, { train: await patients() })).rows).not.toEqual([]);
    },
  );

  it("gives values that survive JSON", async () => {
    const sql = "SELECT 1.50, true, 9007199254740993, 'nan'::DOUBLE, DATE '2024-02-29', [1, 2], NULL, '007'";
    expect((await query(sql)).rows).toEqual([
      [1.5, true, "9007199254740993", "nan", "2024-02-29", "[1, 2]", null, "007"],
    ]);
  });

  it("gives at most 100 rows, and says when there were more", async () => {
    const endless = await query("FROM range(1000000000000)");
    expect(endless.rows).toEqual(Array.from({ length: 100 }, (_, at) => [at]));
    expect(endless.truncated).toBe(true);
    expect((await query("FROM range(100)")).truncated).toBe(false);
  });

  it("gives about 40 KB at most", async () => {
    const result = await query("SELECT repeat('é', 1000) FROM range(50)");
    expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThan(41_000);
    expect(result).toMatchObject({ rows: { length: 19 }, truncated: true });
  });

  it("cuts a huge value short, in a result or in an error", async () => {
    expect(await query("SELECT repeat('x', 20000000)")).toMatchObject({
      rows: [[`${"x".repeat(2000)}…`]],
      truncated: true,
    });
    expect((await refusal(query("SELECT error(repeat('x', 1000000))"))).length).toBeLessThanOrEqual(2000);
  });

  it.each([
    ["SELECT agee FROM train", /Candidate bindings: "age"/],
    ["FROM trian", /did you mean "train"/],
    ["FROM my-data", /double quotes/],
    ["FROM dataset:x", /double quotes/],
    ["SELEC 1", /syntax error at or near "SELEC"/],
    ["PIVOT train ON ward", /must list its values/],
    ["SELECT $1", /parameters/],
    ["SELECT outcome::INT FROM train", /^Conversion Error: Could not convert string 'well'[^\n]*$/],
  ])("says how to put %j right", async (sql, message) => {
    const train = await patients();
    expect(await refusal(query(sql, { train, "dataset:x": train }))).toMatch(message);
  });
});
