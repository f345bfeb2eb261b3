import { describe, expect, it } from "vitest";
import { readColumns } from "../../../lib/data/duckdb/rows.ts";
import { folder, table } from "./tables.ts";

describe("columns read into JavaScript", () => {
  it("are plain values, with NaN missing", async () => {
    const { train, columns } = await table({
      train: `SELECT 0::BIGINT AS _row, 7::BIGINT AS "a ""b""", 'nan'::DOUBLE AS n, true AS b, 'é' AS s,
        DATE '2024-02-29' AS d, TIMESTAMP '2024-02-29 10:30:00.25' AS half`,
    });
    expect(Object.fromEntries(await readColumns(train, columns, folder()))).toEqual({
      'a "b"': [7],
      n: [null],
      b: [true],
      s: ["é"],
      d: ["2024-02-29"],
      half: ["2024-02-29T10:30:00.250Z"],
    });
  });

  it("are whole and in the order of the row key, however the file holds them", async () => {
    const { train, columns } = await table({ train: "SELECT i AS _row, i FROM range(5000) t(i) ORDER BY hash(i)" });
    const read = await readColumns(train, columns, folder());
    expect(read.get("i")).toEqual(Array.from({ length: 5000 }, (_, at) => at));
  });
});
