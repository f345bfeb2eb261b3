import { posix, win32 } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { pathProblem } from "../../lib/store/tree-paths.ts";
import { SEEDED } from "../protocol/drafts.ts";

test("an accepted path names one place inside the tree, on any disk", () => {
  const part = fc.constantFrom("a", "b", "é", "/", "/", ".", "..", " ", "\\", "C:", "%2e", "\0", "\n", "~");
  fc.assert(
    fc.property(fc.string({ unit: part, maxLength: 6 }), (path) => {
      if (pathProblem(path) !== undefined) return;
      expect(posix.resolve("/top", path)).toBe(`/top/${path}`);
      expect(win32.resolve("D:\\top", path)).toBe(`D:\\top\\${path.replaceAll("/", "\\")}`);
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test.each([".git", "a/.GIT/x", ".git./x", ".git /x", "GIT~1/x", ".g\u200Cit/x"])("%j lies in .git", (path) => {
  expect(pathProblem(path)).toBe("must not lie in .git");
});

test.each([".gitignore", ".github/ci.yml", "a..b", "my git/x", "日本/語.md"])("%j is a path like any other", (path) => {
  expect(pathProblem(path)).toBeUndefined();
});
