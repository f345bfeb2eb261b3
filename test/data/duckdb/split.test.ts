import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { splitTable } from "../../../lib/data/duckdb/split.ts";
import { lines, outDir, read, stored } from "./read-support.ts";

const roles = { target: "y" };
const csv = (count: number, label: (n: number) => unknown) =>
  `n,y,g\n${lines(count, (n) => `${n},${label(n)},${Math.floor(n / 7)}`)}`;

async function halves(text: string, testSize: number, more: { seed?: number; groupColumn?: string } = {}) {
  const whole = await read(text, { roles });
  const { table, split } = await splitTable(whole.table, { testSize, seed: 0, ...more }, outDir);
  return { whole, table, split, train: await stored(table.train), test: await stored(table.test) };
}

describe("a split", () => {
  it("gives 1,190 and 510 of 1,700 rows, each with the key it had", async () => {
    const { whole, split, train, test } = await halves(
      csv(1700, (n) => n % 4),
      0.3,
    );
    expect(split).toEqual({ train: 1190, test: 510, method: "stratified", seed: 0, testSize: 0.3 });
    expect([...train, ...test].sort((a, b) => Number(a[0]) - Number(b[0]))).toEqual(whole.keyed);
  });

  it("has the exact size, and each class within one row of its share", async () => {
    const labels = fc.array(fc.constantFrom(..."aaaabbcde"), { minLength: 10, maxLength: 80 });
    const property = fc.asyncProperty(labels, fc.integer({ min: 10, max: 90 }), async (ys, percent) => {
      const { test } = await halves(
        csv(ys.length, (n) => ys[n]),
        percent / 100,
      );
      expect(test.length).toBe(Math.round(ys.length * (percent / 100)));
      for (const y of new Set(ys)) {
        const share = (ys.filter((other) => other === y).length * test.length) / ys.length;
        expect(Math.abs(test.filter((row) => row[2] === y).length - share)).toBeLessThan(1);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 12 });
  });

  it.each([
    ["stratified", "booleans", (n: number) => n % 2 === 0],
    ["stratified", "20 integers", (n: number) => n % 20],
    ["random", "21 integers", (n: number) => n % 21],
    ["random", "fractions", (n: number) => (n % 2) + 0.5],
  ])("is %s on a target of %s", async (method, _, label) => {
    expect((await halves(csv(100, label), 0.25)).split).toMatchObject({ method, test: 25 });
  });

  it("keeps each group in one half, as near to the size as whole groups allow", async () => {
    const { split, train, test } = await halves(
      csv(140, (n) => n % 2),
      0.29,
      { groupColumn: "g" },
    );
    const heldOut = new Set(test.map((row) => row[3]));
    expect(train.filter((row) => heldOut.has(row[3]))).toEqual([]);
    expect(split).toMatchObject({ method: "group", test: 42, groupColumn: "g" });
  });

  it("picks the same rows on every machine and version, and others for another seed", async () => {
    const picked = async (seed: number) =>
      (
        await halves(
          csv(20, (n) => n % 2),
          0.2,
          { seed },
        )
      ).test
        .map((row) => row[1])
        .join();
    expect(await picked(0)).toMatchInlineSnapshot(`"13,15,4,16"`);
    expect(await picked(1)).not.toBe(await picked(0));
  });

  it("is the same whether it is made on upload or later", async () => {
    const text = csv(50, (n) => n % 3);
    const atOnce = await read(text, { roles, split: { testSize: 0.3, seed: 0 } });
    expect(atOnce.keyed).toEqual((await halves(text, 0.3)).train);
  });

  it("never leaves a half empty, a row without a group, or a test half split again", async () => {
    const text = csv(4, (n) => n);
    await expect(halves(text, 0.1)).rejects.toThrow("leaves the test half empty");
    await expect(halves(text, 0.9)).rejects.toThrow("leaves the train half empty");
    await expect(halves(text, 0.5, { groupColumn: "g" })).rejects.toThrow("only one value");
    await expect(halves(`${text}4,1,\n`, 0.5, { groupColumn: "g" })).rejects.toThrow("is blank in 1 of the rows");
    const { table } = await halves(text, 0.5);
    await expect(splitTable(table, { testSize: 0.5, seed: 0 }, outDir)).rejects.toThrow("already split");
  });
});
