import fc from "fast-check";
import { expect, test } from "vitest";
import { labelsFor } from "../../../lib/experiment/report/labels.ts";

const FRAME = { from: { x: 0, y: 0 }, to: { x: 300, y: 300 } };

test("every dot is named once, and a label with no line is nearer to its own dots than to any other", () => {
  const near = fc.integer({ min: 120, max: 180 });
  fc.assert(
    fc.property(fc.array(fc.record({ x: near, y: near }), { maxLength: 4 }), (points) => {
      const dots = points.map((point, at) => ({ ...point, number: at + 1 }));
      const labels = labelsFor(dots, FRAME);
      const named = labels.flatMap(({ text }) => text.split(", ").map(Number));
      expect(named.sort()).toEqual(dots.map(({ number }) => number));
      for (const { x, y, width, text } of labels.filter(({ isFar }) => !isFar)) {
        const gap = (dot) =>
          Math.hypot(Math.max(0, Math.abs(dot.x - x) - width / 2), Math.max(0, Math.abs(dot.y - y) - 6));
        expect(text).toContain(String(dots.toSorted((a, b) => gap(a) - gap(b))[0].number));
      }
    }),
    { seed: 7420, numRuns: 500 },
  );
});

test("a dot that others surround gets a line to its label", () => {
  const ring = [0, 1, 2, 3, 4, 5].map((n) => ({ x: 150 + 12 * Math.cos(n), y: 150 + 12 * Math.sin(n), number: n + 2 }));
  expect(labelsFor([{ x: 150, y: 150, number: 1 }, ...ring], FRAME)[0]).toMatchObject({ text: "1", isFar: true });
});
