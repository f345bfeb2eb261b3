import { expect, test } from "vitest";
import { checkFiles } from "../../lib/backlog/checks.ts";
import { claimProblem } from "../../lib/backlog/verify.ts";

test("the gate refuses by itself a park that is not allowed or owes nothing, whatever the tool let through", () => {
  const park = { status: "awaiting_operator", summary: "s", actions: ["Sign"] };
  expect(claimProblem(park, true, false)).toBeUndefined();
  expect(claimProblem(park, false, true)).toContain("not allowed");
  expect(claimProblem({ ...park, actions: [] }, true, true)).toContain("at least one action");
});

test("a pattern that would match for ever is stopped, and fails its check", async () => {
  const files = { exists: async () => true, read: async () => `${"a".repeat(60)}!` };
  expect(await checkFiles({ matches: { path: "a", pattern: "^(a+)+$" } }, files)).toMatchObject({
    passed: false,
    output: expect.stringContaining("was stopped"),
  });
});
