import { describe, expect, it } from "vitest";
import type { ReadOptions } from "../../../lib/store/dataset-options.ts";
import { lines, read, refusal } from "./read-support.ts";

const column = (values: string[]) => `n;v\n${lines(values.length, (n) => `${n};${values[n]}`)}`;

describe("a column's type holds every one of its values", () => {
  it.each<[string, string[], unknown[], ReadOptions?]>([
    ["integer", ["-1", "+2", "", "9223372036854775807"], ["-1", "2", null, "9223372036854775807"]],
    ["integer", ["1,234,567", "1,234", "1 000", "−3", '"\u00a04 "'], ["1234567", "1234", "1000", "-3", "4"]],
    ["integer", ["1.234"], ["1234"], { decimal: "," }],
    ["integer", ["007"], ["7"], { types: { v: "integer" } }],
    ["integer", ["1", "?"], ["1", null], { nullValues: ["?"] }],
    ["number", ["1", ".5", "1e3", "NA", "1,234.5"], [1, 0.5, 1000, null, 1234.5]],
    ["number", ["1.234,5", "1,234", "1,5E-2"], [1234.5, 1.234, 0.015]],
    ["number", ["1.234"], [1.234], { decimal: "." }],
    ["boolean", ["TRUE", "false", "null"], [true, false, null]],
    ["date", ["2024-02-29", "2024/3/1"], ["2024-02-29", "2024-03-01"]],
    ["date", ["01.02.2024", "13.02.2024"], ["2024-02-01", "2024-02-13"]],
    ["date", ["1/2/2024"], ["2024-01-02"], { dateOrder: "mdy" }],
    ["timestamp", ["2024-01-02", "2024-01-02T03:04"], ["2024-01-02 00:00:00", "2024-01-02 03:04:00"]],
    ["timestamp", ["1/13/2024 3:04"], ["2024-01-13 03:04:00"]],
    [
      "timestamp",
      ["2024-01-02T03:04:05+02:00", "2024-01-02 03:04:05.5Z"],
      ["2024-01-02 01:04:05", "2024-01-02 03:04:05.5"],
    ],
  ])("is %s for %j", async (type, values, expected, options = {}) => {
    const { types, rows } = await read(column(values), { options });
    expect([types[1], rows.map((row) => row[1])]).toEqual([type, expected]);
  });

  it.each([
    [["12345678901234567890", "12345678901234567891"]],
    [["9007199254740993", "0.5"]],
    [["+14155550123"]],
    [["1e999"]],
    [["NA", "DE"]],
    [["2023-02-29"]],
    [["2024-01-02 03:04:05.123456789"]],
    [["2024-01-02 03:04:05", "2024-01-02 03:04:05Z"]],
  ])("is text for %j, which any other type would change", async (values) => {
    const { types, rows } = await read(column(values));
    expect([types[1], rows.map((row) => row[1])]).toEqual(["string", values]);
  });

  it("keeps 007 after 30,000 integers, and says why the column is text", async () => {
    const { rows, choices } = await read(`n,v\n${lines(30_000, (n) => `${n},${n}`)}30000,007\n`);
    expect(rows.at(-1)).toEqual(["30000", "007"]);
    expect(choices.notes).toEqual([expect.stringContaining('line 30002: "007" in column "v"')]);
  });

  it.each([
    [["12 kg", "3 kg"], '"12 kg" in column "v" is not a plain number'],
    [["$5", "$6"], '"$5" in column "v" is not a plain number'],
    [["15-Jan-2024"], "or an ISO date"],
    [["1", "2", "?"], "pass it to --null-value"],
    [["1", "NA"], "was read as a missing value"],
  ])("comes with a note for %j", async (values, note) => {
    expect((await read(column(values))).choices.notes).toEqual([expect.stringContaining(note)]);
  });

  it("comes with a note for a last row of totals", async () => {
    expect((await read("name,n\na,1\nTotal,1\n")).choices.notes).toEqual([
      expect.stringContaining("line 3: this looks"),
    ]);
  });

  it("counts the test half's values too, in whatever order it has the columns", async () => {
    const { types, split } = await read("a,b\n1,2\n", { test: "b,a\n007,0.5\n3,4\n" });
    expect(types).toEqual(["number", "string"]);
    expect(split).toEqual({ train: 1, test: 2, method: "uploaded" });
  });
});

describe("what is ambiguous is never guessed", () => {
  it.each<[string, string, ReadOptions?]>([
    [column(["1.234"]), "--decimal"],
    [column(["1,234"]), "--decimal"],
    [column(["1,5", "1.5"]), "--decimal"],
    ['n,v\n1,"1,2"\n', "--decimal"],
    [column(["01/02/2024"]), "--date-order"],
    [column(["13/02/2024", "02/13/2024"]), "--type v=string"],
    [column(["1", "1.5"]), 'line 3: "1.5" in column "v" doesn\'t fit the type integer', { types: { v: "integer" } }],
  ])("refuses %j, naming %s", async (text, message, options = {}) => {
    expect(await refusal(text, { options })).toContain(message);
  });
});

describe("JSON Lines", () => {
  const fileName = "t.jsonl";

  it("keeps long integers, strings of digits, empty strings and keys that come late", async () => {
    const text =
      '{"n":1,"big":9007199254740993,"s":"12"}\n\n{"s":"","n":2,"x":1.234,"d":"2024-01-02","q":"\\"a\\":\\r"}\n';
    const { types, rows } = await read(text, { fileName });
    expect(types).toEqual(["integer", "integer", "string", "number", "date", "string"]);
    expect(rows).toEqual([
      ["1", "9007199254740993", "12", null, null, null],
      ["2", null, "", 1.234, "2024-01-02", '"a":\r'],
    ]);
  });

  it("keeps a list or an object as it was written, whatever its strings hold", async () => {
    const nested = String.raw`{"a": ["]}\"", {"z": 12345678901234567890}], "z": {}}`;
    const { rows } = await read(`{"a":${nested},"b":[],"z":1}`, { fileName });
    expect(rows).toEqual([[nested, "[]", "1"]]);
  });

  it.each([
    ['{"a":1}\n{"a":', "line 2: JSON Lines needs"],
    ['[{"a":1}]', "line 1: JSON Lines needs"],
    ['{"a":{"b":1},"a":[]}', "appears twice"],
    ['{"a":1,"a":2}', "appears twice"],
  ])("refuses %j", async (text, message) => {
    expect(await refusal(text, { fileName })).toContain(message);
  });
});

describe("Parquet", () => {
  const fileName = "t.parquet";

  it.each([
    ["7::UTINYINT", "integer", "7"],
    ["7::UBIGINT", "integer", "7"],
    ["18446744073709551615::UBIGINT", "string", "18446744073709551615"],
    ["1.10::DECIMAL(9,2)", "number", 1.1],
    ["12345678901234567890.12::DECIMAL(30,2)", "string", "12345678901234567890.12"],
    ["'NaN'::FLOAT", "number", null],
    ["'007'", "string", "007"],
    ["'2024-01-02 03:04:05+02'::TIMESTAMPTZ", "timestamp", "2024-01-02 01:04:05"],
    ["'2024-01-02 03:04:05'::TIMESTAMP_NS", "timestamp", "2024-01-02 03:04:05"],
    ["'2024-01-02 03:04:05.123456789'::TIMESTAMP_NS", "string", "2024-01-02 03:04:05.123456789"],
  ])("stores %s as %s without loss", async (value, type, expected) => {
    const { types, rows } = await read({ sql: `SELECT ${value} AS v` }, { fileName });
    expect([types, rows]).toEqual([[type], [[expected]]]);
  });

  it("keeps lists, structs and maps as JSON text, under their own names", async () => {
    const sql =
      "SELECT [1, 2] AS a, {'b': ['x'], 'c': NULL::INT} AS s, MAP {'k': 1.5} AS m, NULL::INT[] AS none, 7 AS z";
    const { rows, choices } = await read({ sql }, { fileName });
    expect(rows).toEqual([["[1,2]", '{"b":["x"],"c":null}', '{"k":1.5}', null, "7"]]);
    expect(choices.notes.map((note) => /"(\w+)" holds lists/.exec(note)?.[1])).toEqual(["a", "s", "m", "none"]);
  });

  it("refuses what it can't keep", async () => {
    const half = { sql: "SELECT 1.5::DOUBLE AS v" };
    expect(await refusal({ sql: "SELECT ['a'::BLOB] AS v" }, { fileName })).toContain('"v" has the type BLOB[]');
    expect(await refusal(half, { fileName, options: { types: { v: "integer" } } })).toContain('holds "1.5"');
    expect(await refusal(half, { fileName, test: { sql: "SELECT 'a' AS v" } })).toContain("VARCHAR in the test file");
    expect(await refusal(half, { fileName, options: { skip: 1 } })).toContain("--skip doesn't apply");
    expect(await refusal("a,b\n1,2\n", { fileName })).toContain("t.parquet can't be read as Parquet");
  });
});
