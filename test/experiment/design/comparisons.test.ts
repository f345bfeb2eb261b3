import { expect, test } from "vitest";
import { includes, isEqual } from "../../../lib/experiment/design/comparisons.ts";

test.each([
  [["a", "B"], '["a", "b"]', true],
  [["b", "a"], '["a", "b"]', false],
  [["a"], '["a", "b"]', false],
  [{ n: 1, tags: ["x"] }, '{"tags": ["X"], "n": 1.0}', true],
  [{ n: 1, more: 2 }, '{"n": 1}', false],
  [{ m: null }, '{"n": null}', false],
  ['[ "a" ]', '["a"]', true],
  [["007"], '["7"]', false],
  [[], "{}", false],
  ["[12345678901234567890]", "[12345678901234567891]", false],
  ["[not JSON", "[NOT json", true],
])("%j equals %s: %s", (answer, expected, is) => {
  expect(isEqual(answer, expected)).toBe(is);
});

test.each([
  [["c", "b", "a"], '["a", "b"]', true],
  [["a", "bb"], '["a", "b"]', false],
  [[["a", "b"]], '["a", "b"]', true],
  ["Paris is in France.", '["paris", "france"]', true],
  ["Paris.", '["paris", "france"]', false],
  [{ n: 1, more: 2 }, '{"n": 1}', true],
  [{ n: 2 }, '{"n": 1}', false],
  [[{ n: 1 }], '{"n": 1}', true],
])("%j contains %s: %s", (answer, expected, is) => {
  expect(includes(answer, expected)).toBe(is);
});
