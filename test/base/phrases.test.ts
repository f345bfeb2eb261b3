import { expect, test } from "vitest";
import { clip, endOf } from "../../lib/base/phrases.ts";

test("clipping never leaves half a character", () => {
  expect([2, 3, 4, 5].map((length) => clip("a😀😀", length))).toEqual(["a…", "a😀…", "a😀…", "a😀😀"]);
  expect([1, 2, 3, 4].map((length) => endOf("😀😀a", length))).toEqual(["a", "a", "😀a", "😀a"]);
});
