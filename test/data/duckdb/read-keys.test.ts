import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { lines, read, refusal, stored } from "./read-support.ts";

const sorted = (positives: number) => `n,y\n${lines(400, (n) => `${n},${n < positives}`)}`;
const roles = { target: "y" };

describe("row keys", () => {
  it("are unique over both halves, and each half is stored in their order", async () => {
    const { keyed, table } = await read(sorted(200), { test: sorted(100), roles });
    const halves = [keyed, await stored(table.test)].map((rows) => rows.map(([key]) => Number(key)));
    expect(new Set(halves.flat()).size).toBe(800);
    for (const keys of halves) expect(keys).toEqual(keys.toSorted((a, b) => a - b));
  });

  it("don't follow the label in a file that is sorted by it", async () => {
    const { keyed } = await read(sorted(200), { roles });
    const early = keyed.slice(0, 200).filter((row) => row[2]).length;
    expect(Math.abs(early - 100)).toBeLessThan(20);
  });

  it("can't be worked out without knowing every label", async () => {
    const order = async (positives: number) => (await read(sorted(positives), { roles })).keyed.map((row) => row[1]);
    expect(await order(200)).not.toEqual(await order(201));
  });

  it("come out the same each time, byte for byte", async () => {
    const bytes = async () => readFileSync((await read(sorted(200), { roles })).table.train);
    expect(await bytes()).toEqual(await bytes());
  });
});

describe("named columns", () => {
  it("may be called anything", async () => {
    const names = ['a"; DROP', "it's", "loaded", "keys", "keyed", "place", "rank", "class", "*", "__proto__", "rowid"];
    const header = names.map((name) => `"${name.replaceAll('"', '""')}"`).join();
    const text = `${header}\n${lines(4, (n) => names.map(() => n).join())}`;
    const { table, split } = await read(text, {
      roles: { target: names[0], idColumn: "loaded" },
      split: { testSize: 0.5, seed: 0, groupColumn: "keyed" },
    });
    expect([table.columns.map(({ name }) => name), split?.test]).toEqual([names, 2]);
  });

  it.each([
    [{ roles: { target: "lable" } }, 'no column "lable" for the target. Did you mean "label"?'],
    [{ roles: { idColumn: "ID" } }, 'Did you mean "id"?'],
    [{ split: { testSize: 0.5, seed: 0, groupColumn: "hospital" } }, "The columns are id, label"],
    [{ options: { types: { x: "string" as const } } }, "for --type"],
    [{ roles: { target: "label" } }, 't.csv, line 4: the target "label" is blank'],
    [
      { roles: { idColumn: "id" }, test: "id,label\n2,a\n" },
      'the test file, line 2: the id "2" in column "id" is also at t.csv, line 4',
    ],
    [{ test: "id,other\n3,a\n" }, "the test file lacks label and adds other"],
    [{ fileName: "t.xlsx" }, "--format"],
    [{ options: { encoding: "ansi" } }, "--encoding ansi is not known"],
  ])("are checked, as are the other options: %j", async (request, message) => {
    expect(await refusal("id,label\n1,a\n\n2,\n", request)).toContain(message);
  });
});
