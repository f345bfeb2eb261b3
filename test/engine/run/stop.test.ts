import fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { isResumable, reopenedRun, stoppedRun } from "../../../lib/engine/run/stop.ts";
import { type RunRecord, type RunStatus, runRecordSchema } from "../../../lib/store/runs.ts";
import { runNumbered } from "../../support/stored-runs.ts";

const PERSON = { type: "key", id: "ada", name: "ada" } as const;

const RUNS = {
  plain: runNumbered(1, { status: "running", tags: [["team", "red"]] }),
  measured: runNumbered(2, { status: "running", sweep: { id: "sweep_1", job: 0, isContinuable: true } }),
  "first-release measured": runNumbered(3, { status: "running", sweep: { id: "sweep_1", job: 0 } }),
};

function stop(run: RunRecord, status: RunStatus, code?: string): RunRecord {
  return stoppedRun(run, status, code === undefined ? undefined : { code, message: "It stopped.", node: "writer" });
}

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"] }));
afterEach(() => void vi.useRealTimers());

test.each([
  ["plain", "paused", "agent_blocked", true],
  ["plain", "failed", "critic_rejected", true],
  ["plain", "completed", undefined, false],
  ["plain", "cancelled", undefined, false],
  ["plain", "limit_reached", "cost_cap", false],
  ["plain", "awaiting_operator", undefined, false],
  ["measured", "paused", "connection_unusable", true],
  ["measured", "failed", "provider_unavailable", true],
  ["measured", "failed", "tool_server_unavailable", true],
  ["measured", "failed", "internal_error", true],
  ["measured", "failed", "execution_died", true],
  ["measured", "failed", "interrupted", true],
  ["measured", "failed", "critic_rejected", false],
  ["measured", "failed", "timeout", false],
  ["measured", "cancelled", "interrupted", false],
  ["first-release measured", "failed", "provider_unavailable", false],
] as const)("whether a %s run that is %s with %s can be resumed: %s", (kind, status, code, expected) => {
  expect(isResumable(stop(RUNS[kind], status, code))).toBe(expected);
});

test.each([
  ["plain", "failed", 1],
  ["plain", "paused", 0],
  ["measured", "failed", 0],
] as const)("only a plain run's failure is given a new round: a %s run that is %s", (kind, status, round) => {
  expect(reopenedRun(stop(RUNS[kind], status), PERSON)).toMatchObject({ round, epoch: 2 });
});

test("a reopened run keeps nothing of its stop but the event and the trace that it still owes", () => {
  const stopped = {
    ...stop(RUNS.plain, "paused", "agent_blocked"),
    deaths: 2,
    resumeNote: "Old.",
    cancelledBy: PERSON,
  };
  expect(stopped.summary).toBeUndefined();
  expect(reopenedRun({ ...stopped, summary: "{}" }, PERSON)).toEqual({
    ...RUNS.plain,
    status: "pending",
    epoch: 2,
    resumedBy: PERSON,
    resumedAt: new Date().toISOString(),
    summary: undefined,
    outbox: stopped.outbox,
    lastStopAt: stopped.stoppedAt,
    stretches: [{ until: stopped.stoppedAt, status: "paused", code: "agent_blocked" }],
  });
});

test("a stop's event names the run and the cause, and has the same id if the stop is written again", () => {
  const [event] = stop(RUNS.plain, "failed", "timeout").outbox;
  const cause = { status: "failed", code: "timeout", node: "writer" };
  expect(event.data).toEqual({ runId: RUNS.plain.id, protocol: "stored", tags: { team: "red" }, ...cause });
  vi.advanceTimersByTime(1000);
  expect(stop(RUNS.plain, "failed", "timeout").outbox[0].id).toBe(event.id);
});

const stops = fc.array(fc.record({ status: fc.constantFrom("paused", "failed"), idleSeconds: fc.nat(1000) }));
const SEEDED = { seed: 1606, numRuns: 100 };

function afterStops(first: RunRecord, history: { status: RunStatus; idleSeconds: number }[]): RunRecord {
  return history.reduce((run, { status, idleSeconds }) => {
    const stopped = stop(run, status, "provider_unavailable");
    vi.advanceTimersByTime(idleSeconds * 1000);
    return runRecordSchema.parse(reopenedRun(stopped, PERSON));
  }, first);
}

test("every stop of a plain run adds one event with an id of its own, and leaves the run in format 1", () => {
  fc.assert(
    fc.property(stops, (history) => {
      const { outbox = [], format } = afterStops(RUNS.plain, history);
      const types = history.map(({ status }) => (status === "paused" ? "run.paused" : "run.finished"));
      expect(outbox.map(({ type }) => type)).toEqual(types);
      expect([new Set(outbox.map(({ id }) => id)).size, format]).toEqual([history.length, 1]);
    }),
    SEEDED,
  );
});

test("a measured run sends no event, and adds up the time that it lay failed, which needs format 2", () => {
  fc.assert(
    fc.property(stops, (history) => {
      const { outbox, idleSeconds = 0, format } = afterStops(RUNS.measured, history);
      const failures = history.filter(({ status }) => status === "failed");
      expect(outbox).toBeUndefined();
      expect(idleSeconds).toBe(failures.reduce((sum, failure) => sum + failure.idleSeconds, 0));
      expect(format).toBe(failures.length > 0 ? 2 : 1);
    }),
    SEEDED,
  );
});
