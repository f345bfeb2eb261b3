import { applyPatch } from "diff";
import fc from "fast-check";
import { expect, test } from "vitest";
import { patchOf } from "../../lib/base/patch.ts";

const text = fc
  .array(fc.constantFrom("a\n", "b\n", "\n", "-c\n", "@@\n", "d"), { maxLength: 12 })
  .map((all) => all.join(""));

test("a patch turns the first text into the second, and is empty only for equal texts", () => {
  const property = fc.property(text, text, (before, after) => {
    const patch = patchOf(before, after);
    expect(patch === "").toBe(before === after);
    expect(applyPatch(before, patch)).toBe(after);
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});

test.each(["", "old\n".repeat(2000), `${"old\n".repeat(2000)}end`])(
  "past 1,000 changed lines, one hunk replaces all %#",
  (before) => {
    const after = "new\n".repeat(1500);
    const patch = patchOf(before, after);
    expect(patch.match(/^@@/gm)).toHaveLength(1);
    expect(applyPatch(before, patch)).toBe(after);
  },
);
