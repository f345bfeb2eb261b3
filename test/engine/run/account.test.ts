import { expect, test } from "vitest";
import { countsForStatus, nodeStatus } from "../../../lib/engine/run/account.ts";
import { runStatusSchema } from "../../../lib/store/runs.ts";
import { runNumbered } from "../../support/stored-runs.ts";

const UNFINISHED = [
  ["pending", "pending", "running"],
  ["running", "pending", "running"],
  ["paused", "pending", "pending"],
  ["failed", "skipped", "failed"],
  ["cancelled", "skipped", "cancelled"],
  ["limit_reached", "skipped", "cancelled"],
  ["completed", "skipped", "cancelled"],
  ["awaiting_operator", "skipped", "cancelled"],
] as const;

test.each(UNFINISHED)(
  "in a %s run, a node that has not begun is %s, and one that has is %s",
  (status, unbegun, begun) => {
    const run = runNumbered(1, { status });
    expect(nodeStatus(run, undefined, undefined)).toBe(unbegun);
    expect(nodeStatus(run, "writer", "running")).toBe(begun);
  },
);

test.each(UNFINISHED)("in a %s run, a supervisor that has only given its brief is unfinished", (status, _, begun) => {
  expect(nodeStatus(runNumbered(1, { status }), "boss:brief", "completed")).toBe(begun);
});

test.each(runStatusSchema.options)("in a %s run, a node that has ended keeps its own status", (status) => {
  const run = runNumbered(1, { status });
  expect(nodeStatus(run, "writer", "completed")).toBe("completed");
  expect(nodeStatus(run, "expert:ask-001", "completed")).toBe("completed");
  expect(nodeStatus(run, "boss:brief", "failed")).toBe("failed");
});

test.each([
  ["cancelled", "2025-01-01T00:00:05.000Z", true],
  ["cancelled", "2025-01-01T00:00:05.001Z", false],
  ["failed", "2025-01-01T00:00:05.001Z", true],
] as const)("only a page that lands after a cancel changes no status: %s, %s", (status, at, counts) => {
  expect(countsForStatus(runNumbered(1, { status, stoppedAt: "2025-01-01T00:00:05.000Z" }), { at })).toBe(counts);
});
