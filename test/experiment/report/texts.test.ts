import { expect, test } from "vitest";
import { headedTexts } from "../../../lib/experiment/report/texts.ts";

test("a heading names its column, unless that would say the same word twice", () => {
  expect(headedTexts({ input: { input: "a", n: 2 }, expected: { expected: "b" } })).toEqual([
    ["Input", "a"],
    ["Input n", "2"],
    ["Expected", "b"],
  ]);
});
