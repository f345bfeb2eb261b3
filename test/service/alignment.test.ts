import fc from "fast-check";
import { expect, test } from "vitest";
import { alignIds, alignItems } from "../../lib/service/view/alignment.ts";
import { comparePart } from "../../lib/service/view/compared-part.ts";

const shown = (align, left: string, right: string) =>
  align([...left], [...right])
    .map((row) => (left[row.left] ?? "-") + (right[row.right] ?? "-"))
    .join(" ");

test.each([
  ["abc", "xabc", "-x aa bb cc"],
  ["abc", "ac", "aa b- cc"],
  ["abc", "axyc", "aa bx -y cc"],
  ["abc", "xy", "ax by c-"],
  ["abc", "cab", "cc aa bb"],
  ["aab", "ab", "aa a- bb"],
])("the items %s and %s are paired as %s", (left, right, rows) => {
  expect(shown(alignItems, left, right)).toBe(rows);
});

test("nodes with different ids are never paired", () => {
  expect(shown(alignIds, "abc", "axc")).toBe("aa b- -x cc");
});

test("every entry of both lists is in exactly one row", () => {
  const lists = fc.array(fc.nat(5));
  fc.assert(
    fc.property(lists, lists, (left, right) => {
      const indexes = (side: string) => alignItems(left, right).flatMap((row) => row[side] ?? []);
      expect(indexes("left").sort((a, b) => a - b)).toEqual([...left.keys()]);
      expect(indexes("right")).toEqual([...right.keys()]);
    }),
  );
});

test("a difference at the end of one long line is shown, in a part of bounded size", () => {
  const start = "😀".repeat(500_000);
  const part = comparePart("text", "received", `${start}😀 old`, `${start}😁 new`);
  expect(part).toMatchObject({ cut: true, left: expect.stringMatching(/^….*old$/) });
  expect(part.patch).toMatch(/^-….*😀 old\n\+….*😁 new\n$/mu);
  expect(part.patch.length).toBeLessThan(1000);
  expect(JSON.stringify(part)).not.toContain("\\ud");
});
