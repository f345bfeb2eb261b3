import fc from "fast-check";
import { expect, test } from "vitest";
import { balancedOrder, type ReplicateIndex } from "../../../lib/experiment/design/order.ts";
import { SEEDED } from "../../protocol/drafts.ts";

function grid(cells: number, cases: number, replicates: number): ReplicateIndex[] {
  return Array.from({ length: cells * cases * replicates }, (_, n) => [
    n % cells,
    Math.floor(n / cells) % cases,
    Math.floor(n / cells / cases),
  ]);
}

test("every job comes once, and no cell gets two ahead of one that still waits", () => {
  fc.assert(
    fc.property(fc.shuffledSubarray(grid(4, 3, 3)), fc.string(), (pending, seed) => {
      const order = balancedOrder(pending, seed);
      expect(order.toSorted()).toEqual(pending.toSorted());
      const done = [0, 0, 0, 0];
      for (const [index, [cell]] of order.entries()) {
        const least = Math.min(...order.slice(index).map(([waiting]) => done[waiting] ?? 0));
        expect(done[cell]).toBe(least);
        done[cell] = least + 1;
      }
    }),
    SEEDED,
  );
});

test("all cells meet the same case together, and every case once before any twice", () => {
  fc.assert(
    fc.property(fc.string(), (seed) => {
      const order = balancedOrder(grid(3, 5, 2), seed);
      for (const [index, [, caseIndex, replicate]] of order.entries()) {
        expect([caseIndex, replicate]).toEqual([order[index - (index % 3)]?.[1], Math.floor(index / 15)]);
      }
    }),
    SEEDED,
  );
});

test("the seed alone decides the order", () => {
  const jobs = grid(4, 5, 2);
  expect(balancedOrder(jobs.toReversed(), "a")).toEqual(balancedOrder(jobs, "a"));
  expect(balancedOrder(jobs, "b")).not.toEqual(balancedOrder(jobs, "a"));
});

test.each([
  [1000, 10, 10],
  [1, 100_000, 1],
  [1, 1, 100_000],
])("100,000 jobs are ordered within the test's time (%i × %i × %i)", (cells, cases, replicates) => {
  expect(balancedOrder(grid(cells, cases, replicates), "s").length).toBe(100_000);
});
