import fc from "fast-check";
import { expect, test } from "vitest";
import {
  advanceCursor,
  cursorSchema,
  FAN_OUT_STEPS,
  fanOut,
  firstCursor,
  MAX_STEPS,
  type Transition,
} from "../../../lib/engine/strategy/cursor.ts";

const SEEDED = { seed: 1604, numRuns: 100 };
const FIRST = firstCursor("run_1", 2, "writer");

const CONTINUING = [
  "next",
  "work",
  "review",
  "data",
  "wait",
  "fan_out",
  "triage",
  "develop",
  "verify",
  "commit",
  "set_aside",
];
const ENDING = [
  "done",
  "failed",
  "outage",
  "paused",
  "capped",
  "peer_limit",
  "workers_failed",
  "stopped",
  "handover",
  "crashed",
];

const transitions = fc.constantFrom<Transition>(
  { outcome: "work" },
  { outcome: "next", turn: "editor" },
  { outcome: "wait", waitSeconds: 5 },
  { outcome: "paused", job: "job_1" },
  fanOut(["left", "right"], 2),
);

test.each(CONTINUING)("%s becomes a handover at an execution's last step, and not before", (outcome) => {
  const after = (steps: number) => advanceCursor({ ...FIRST, steps }, { outcome, turn: "editor" });
  expect(after(MAX_STEPS - 2)).toMatchObject({ outcome, turn: "editor" });
  expect(after(MAX_STEPS - 1)).toMatchObject({ outcome: "handover", turn: "editor" });
});

test.each(ENDING)("%s is never lost to a handover", (outcome) => {
  expect(advanceCursor({ ...FIRST, steps: MAX_STEPS }, { outcome }).outcome).toBe(outcome);
});

test("a cursor keeps its run, epoch and turn, but no wait, job or fan-out of the step before", () => {
  fc.assert(
    fc.property(transitions, transitions, (earlier, later) => {
      const before = advanceCursor(FIRST, earlier);
      const { steps: _, outcome: _outcome, ...after } = cursorSchema.parse(advanceCursor(before, later));
      const { turn = before.turn, waitSeconds = 0, job, fanOut } = later;
      expect(after).toEqual({ version: 1, runId: "run_1", epoch: 2, turn, waitSeconds, job, fanOut });
    }),
    SEEDED,
  );
});

test("an execution runs at most MAX_STEPS tasks, counting the most that its workers may run", () => {
  const workers = fc.integer({ min: 1, max: 50 }).map((count) => Array.from({ length: count }, (_, n) => `w${n}`));
  const fanOuts = workers.map((names) => fanOut(names, 4));
  const scripts = fc.array(fc.oneof(fc.constant<Transition>({ outcome: "work" }), fanOuts), { minLength: 1 });
  fc.assert(
    fc.property(scripts, (script) => {
      let [cursor, tasks] = [FIRST, 0];
      for (let n = 0; cursor.outcome !== "handover" && tasks <= MAX_STEPS; n++) {
        const { workers = [], steps = 0 } = cursor.fanOut ?? {};
        tasks += 1 + workers.length * (MAX_STEPS - steps + 1);
        cursor = advanceCursor(cursor, script[n % script.length]);
      }
      expect(tasks).toBeLessThanOrEqual(MAX_STEPS);
    }),
    SEEDED,
  );
});

test("a new execution can always fan out, and each worker gets a share of the steps", () => {
  const { outcome, fanOut: planned } = advanceCursor(FIRST, fanOut(["left", "right"], 1));
  expect([outcome, MAX_STEPS - planned.steps]).toEqual(["fan_out", FAN_OUT_STEPS / 2 - 1]);
});
