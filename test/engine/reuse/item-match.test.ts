import fc from "fast-check";
import { expect, test } from "vitest";
import { matchItems } from "../../../lib/engine/reuse/item-match.ts";

test.each([
  ["abc", "xabc", [undefined, 0, 1, 2]],
  ["abc", "cab", [2, 0, 1]],
  ["aba", "aaa", [0, 2, undefined]],
  ["abc", "xaBc", [undefined, 0, 1, 2]],
  ["", "a", [undefined]],
])("the items %s are found in %s", (before, now, expected) => {
  expect(matchItems([...before], [...now])).toEqual(expected);
});

test("no item is given twice, and as many as can be are paired with an equal", () => {
  const lists = fc.array(fc.nat(5), { maxLength: 12 });
  const count = (list: number[], value: number) => list.filter((each) => each === value).length;
  fc.assert(
    fc.property(lists, lists, (before, now) => {
      const matches = matchItems(before, now);
      const given = matches.filter((index) => index !== undefined);
      expect([new Set(given).size, given.every((index) => index < before.length)]).toEqual([given.length, true]);
      const most = [...new Set(now)].reduce((sum, value) => sum + Math.min(count(before, value), count(now, value)), 0);
      expect(now.filter((value, at) => before[matches[at]] === value)).toHaveLength(most);
    }),
    { seed: 20 },
  );
});
