import fc from "fast-check";
import { expect, test } from "vitest";
import { inexactNumbers, parseUnrounded, roundTrips } from "../../lib/base/numbers.ts";

test.each([
  ["9007199254740991", true, true],
  ["9007199254740993", false, false],
  ["-1234567890123456789", false, false],
  ["1000000000000000000", true, true],
  ["1234567890123456789.0", false, false],
  ["6.02e23", true, true],
  ["-0.0", true, true],
  ["1.50", true, true],
  ["1.000000000000000001", false, true],
  ["1e-400", false, true],
  ["1e400", false, false],
])("%s survives exactly: %s; in its whole digits: %s", (written, exact, whole) => {
  expect([roundTrips(written, "exact"), roundTrips(written, "whole")]).toEqual([exact, whole]);
});

test("whatever JavaScript writes is read back unchanged", () => {
  const readsBack = fc.property(fc.json(), (json) => {
    expect(parseUnrounded(json, "exact")).toEqual(JSON.parse(json));
  });
  fc.assert(
    fc.property(
      fc.double({ noNaN: true, noDefaultInfinity: true }),
      (value) => !inexactNumbers(JSON.stringify(value), "exact").next().value,
    ),
    { seed: 1 },
  );
  fc.assert(readsBack, { seed: 1 });
});

test("an integer is reported at its path exactly when it would change, whatever text stands beside it", () => {
  const isFound = fc.property(fc.bigInt(-(10n ** 20n), 10n ** 20n), fc.string(), (id, text) => {
    const json = `{"text": ${JSON.stringify(`${text}"${id}\\`)}, "ids": [1, ${id}]}`;
    expect([...inexactNumbers(json, "exact")]).toEqual(String(Number(id)) === String(id) ? [] : [["ids", "1"]]);
  });
  fc.assert(isFound, { seed: 1 });
});
