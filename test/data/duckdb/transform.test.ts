import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { checkSameColumns } from "../../../lib/data/duckdb/transform/columns.ts";
import { runTransform } from "../../../lib/data/duckdb/transform.ts";
import { AMPLE, folder, patients, refusal, rowsOf, table, transform } from "./tables.ts";

const IS_TEST = "_row NOT IN (SELECT _row FROM train)";

describe("a transform", () => {
  it("imputes both halves from the train half's statistics, and keeps each label with its row", async () => {
    const sql = "SELECT coalesce(age, (SELECT avg(age) FROM train)) AS age, _row FROM input ORDER BY _row DESC;";
    const result = await transform(sql, await patients());
    expect(await rowsOf(result.train)).toEqual([
      [0, "a", 20, "well"],
      [2, "c", 30, "ill"],
      [4, "e", 40, "ill"],
    ]);
    expect(await rowsOf(result.test)).toEqual([
      [1, "b", 30, "secret-well"],
      [3, "d", 900, "secret-ill"],
    ]);
    expect(result).toMatchObject({ target: "outcome", idColumn: "id", rows: { train: 3, test: 2 } });
    expect(result.columns).toContainEqual({ name: "age", type: "number", missing: 0 });
  });

  it("joins another table, of which it sees the train half alone", async () => {
    const wards = await table({
      train: "SELECT 0::BIGINT AS _row, '2' AS ward, 12::BIGINT AS beds",
      test: "SELECT 1::BIGINT AS _row, 'secret-ward' AS ward, 99::BIGINT AS beds",
    });
    const sql = 'SELECT input._row, beds FROM input LEFT JOIN "dataset:wards" USING (ward)';
    const result = await transform(sql, await patients(), { "dataset:wards": wards });
    expect((await rowsOf(result.test)).map((row) => row[2])).toEqual([null, 12]);
  });

  it("works on an unsplit table without roles, whatever its columns are called", async () => {
    const names = ['say "hi"', "it's", "a.b", "select", "É", "é", "__proto__", "s", "o", "#1", "*"];
    const columns = names.map((name, at) => `'${at}' AS "${name.replaceAll('"', '""')}"`);
    const result = await transform("FROM input", await table({ train: `SELECT 7::BIGINT AS _row, ${columns}` }));
    expect(result.columns.map(({ name }) => name)).toEqual(names);
    expect(await rowsOf(result.train)).toEqual([[7, ...names.map((_, at) => String(at))]]);
    expect(result).not.toHaveProperty("test");
  });

  it("may leave no features at all", async () => {
    const result = await transform("SELECT _row FROM input", await patients());
    expect(result.columns.map(({ name }) => name)).toEqual(["id", "outcome"]);
  });

  it("leaves only its result in the folder, and nothing when it is refused", async () => {
    const request = { input: await patients(), others: {}, outDir: folder() };
    await refusal(runTransform({ ...request, sql: "FROM input WHERE _row <> 1" }, AMPLE));
    expect(readdirSync(request.outDir)).toEqual([]);
    await runTransform({ ...request, sql: "FROM input" }, AMPLE);
    expect(readdirSync(request.outDir).sort()).toEqual(["test.parquet", "train.parquet"]);
  });
});

describe("labels", () => {
  it("are in neither half's input", async () => {
    const input = await patients();
    expect(await refusal(transform("SELECT _row, outcome AS x FROM input", input))).toContain('"outcome" not found');
    const sql = "SELECT i._row, i::VARCHAR AS whole, t.outcome AS x FROM input i LEFT JOIN train t USING (_row)";
    const features = (await rowsOf((await transform(sql, input)).test)).map((row) => row.slice(2, 4));
    expect(features).toEqual([
      [expect.not.stringContaining("secret-well"), null],
      [expect.not.stringContaining("secret-ill"), null],
    ]);
  });

  it("can't be replaced, in any case", async () => {
    const attempt = transform("SELECT *, 'well' AS OutCome FROM input", await patients());
    expect(await refusal(attempt)).toContain('"OutCome" is named like the target');
  });

  it("keep their ids, whatever the SELECT makes of those", async () => {
    const result = await transform("SELECT _row AS _ROW, [id] AS ID FROM input", await patients());
    expect((await rowsOf(result.test)).map((row) => row[1])).toEqual(["b", "d"]);
  });
});

describe("rows", () => {
  it("may be dropped from the train half", async () => {
    const result = await transform(`FROM input WHERE age < 30 OR ${IS_TEST}`, await patients());
    expect(result.rows).toEqual({ train: 1, test: 2 });
  });

  it.each([
    ["SELECT age FROM input", "must keep the column _row"],
    ["SELECT _row + 0.1 AS _row FROM input", "must keep the column _row"],
    ["SELECT _row + 1 AS _row FROM input", "not in input"],
    ["SELECT nullif(_row, 2) AS _row FROM input", "NULL or not in input"],
    ["SELECT _row FROM input, range(1000000000000)", "more than once"],
    [`FROM input WHERE ${IS_TEST}`, "drops every train row"],
  ])("keep their keys: %s", async (sql, message) => {
    expect(await refusal(transform(sql, await patients()))).toContain(message);
  });

  it.each([
    ["dropped", "FROM input WHERE _row <> 3"],
    ["repeated", "FROM input UNION ALL FROM input WHERE _row = 3"],
    ["invented", "SELECT _row FROM input UNION ALL SELECT 77 FROM input WHERE _row = 3"],
    ["replaced by another", "SELECT if(_row = 3, 1, _row) AS _row FROM input"],
    ["replaced by a train row", "SELECT if(_row = 3, 0, _row) AS _row FROM input"],
  ])("of the test half can't be %s, and the refusal gives no figure", async (_, sql) => {
    expect(await refusal(transform(sql, await patients()))).toMatch(/^Every test row must come out exactly once\D*$/);
  });
});

describe("an error on the test half", () => {
  it.each([
    "SELECT _row, ward::INT AS ward FROM input",
    `SELECT _row, CASE WHEN ${IS_TEST} THEN error(ward) ELSE 1 END AS x FROM input`,
  ])("quotes nothing from it: %s", async (sql) => {
    const message = await refusal(transform(sql, await patients()));
    expect(message).toContain("fails on the test half");
    expect(message).not.toMatch(/secret|\d/);
  });

  it("can't name its values as columns", async () => {
    expect(await refusal(transform("PIVOT input ON ward", await patients()))).toContain("must list its values");
    const train = [{ name: "a", type: "integer" } as const];
    const secret = { name: "secret", type: "integer" } as const;
    expect(() => checkSameColumns(train, [secret])).toThrow(/these differ: a\.$/);
    expect(() => checkSameColumns(train, [{ name: "a", type: "string" }])).toThrow(/these differ: a\.$/);
    expect(() => checkSameColumns(train, [...train, secret])).toThrow(/the test half has more\.$/);
  });
});

describe("columns", () => {
  it("are stored as one of the six types, with NaN and infinities missing", async () => {
    const cases = [
      ["1.5", "number", 1.5],
      ["0.5::FLOAT", "number", 0.5],
      ["5::HUGEINT", "integer", 5],
      ["NULL::HUGEINT", "integer", null],
      ["5::UTINYINT", "integer", 5],
      ["NULL", "integer", null],
      ["'x'::ENUM('x')", "string", "x"],
      ["'[1]'::JSON", "string", "[1]"],
      ["TIME '10:30:00'", "string", "10:30:00"],
      ["1 < 2", "boolean", true],
      ["TIMESTAMPTZ '2024-01-01 02:00:00+02'", "timestamp", new Date("2024-01-01T00:00:00Z")],
      ["'infinity'::DATE", "date", null],
      ["'nan'::DOUBLE", "number", null],
      ["-1 / 0", "number", null],
    ];
    const sql = `SELECT _row, ${cases.map(([value], at) => `${value} AS c${at}`)} FROM input`;
    const result = await transform(sql, await table({ train: "SELECT 0::BIGINT AS _row" }));
    expect(result.columns.map(({ type }) => type)).toEqual(cases.map(([, type]) => type));
    expect(await rowsOf(result.train)).toEqual([[0, ...cases.map(([, , value]) => value)]]);
  });

  it.each([
    ["[age] AS ages, {'a': 1} AS pair", "ages (LIST), pair (STRUCT)"],
    ["age + 1 AS AGE", "more than once, ignoring case: age"],
    ["18446744073709551615::UBIGINT AS big", '"big" has an integer too large'],
  ])("that can't be stored are refused by name: %s", async (columns, message) => {
    expect(await refusal(transform(`SELECT *, ${columns} FROM input`, await patients()))).toContain(message);
  });

  it("number at most 2,000", async () => {
    const input = await patients();
    const wide = (features: number) =>
      `SELECT _row, ${Array.from({ length: features }, (_, at) => `age c${at}`)} FROM input`;
    expect((await transform(wide(1998), input)).columns).toHaveLength(2000);
    expect(await refusal(transform(wide(1999), input))).toContain("2001 columns");
  });
});
