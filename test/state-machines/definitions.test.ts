import validate from "asl-validator";
import { describe, expect, test } from "vitest";
import { advanceCursor, FAN_OUT_STEPS, fanOut, firstCursor, MAX_STEPS } from "../../lib/engine/strategy/cursor.ts";
import { MAX_CALL_MS } from "../../lib/engine/turn/retry.ts";
import { TIMEOUT_SECONDS } from "../../lib/platform/functions.ts";
import { MACHINES } from "../../lib/platform/machines.ts";
import { THROTTLED_TASK } from "../../lib/platform/throttling.ts";
import { DEPLOYED, LAMBDA_TIMEOUTS } from "./deployed.ts";
import { worstHistory } from "./history.ts";
import { outsideSubset } from "./subset.ts";

const HISTORY_LIMIT = 25_000;

test("every machine is deployed", () => {
  expect(DEPLOYED.map(({ name }) => name)).toEqual(Object.keys(MACHINES));
});

test.each(["turn", "gate"] as const)("a model call ends before the %s function does", (name) => {
  expect(MAX_CALL_MS).toBeLessThan(TIMEOUT_SECONDS[name] * 1000);
});

test("a fan-out is charged all of its workers' steps, and waits for a new execution if they aren't left", () => {
  const from = (steps: number) => advanceCursor({ ...firstCursor("run", 1, "boss"), steps }, fanOut(["a", "b"], 2));
  expect(from(0)).toMatchObject({ outcome: "fan_out", steps: FAN_OUT_STEPS + 1 });
  expect(from(MAX_STEPS - FAN_OUT_STEPS - 1).outcome).toBe("handover");
});

describe.each(DEPLOYED)("the $name machine, as deployed", ({ definition, mayInvoke }) => {
  const states = Object.values(definition.States).flatMap((state) => [
    state,
    ...Object.values(state.ItemProcessor?.States ?? {}),
  ]);
  const tasks = states.filter(({ Type }) => Type === "Task");

  test("is valid States Language", () => {
    // The validator writes its defaults into what it is given.
    const { isValid, errorsText } = validate(structuredClone(definition) as Parameters<typeof validate>[0]);
    expect(isValid, errorsText()).toBe(true);
  });

  test("keeps to what the local interpreter gets right", () => {
    expect(outsideSubset(definition)).toEqual([]);
  });

  test("may invoke the functions of its tasks, and no other", () => {
    expect(new Set(mayInvoke)).toEqual(new Set(tasks.map(({ Resource }) => Resource)));
  });

  test("waits for each function longer than the function can run", () => {
    for (const { Resource = "", TimeoutSeconds } of tasks) {
      expect(TimeoutSeconds).toBeGreaterThan(LAMBDA_TIMEOUTS.get(Resource) ?? Number.POSITIVE_INFINITY);
    }
  });

  test("takes no branch but a Choice's default after its last step", () => {
    const last = { ...firstCursor("run", 1, "node"), steps: MAX_STEPS - 1 };
    const branches = states.flatMap(({ Choices = [] }) => Choices);
    const outcomes = branches.map(({ StringEquals }) => StringEquals);
    const afterLast = outcomes.map((outcome = "next") => advanceCursor(last, { outcome }).outcome);
    expect(branches.filter(({ Variable }) => Variable !== "$.outcome")).toEqual([]);
    // A deletion has no cursor, and ends its execution.
    expect(afterLast.filter((outcome) => outcomes.includes(outcome) && outcome !== "delete")).toEqual([]);
  });

  test("can't fill an execution's history", () => {
    expect(worstHistory(definition, MAX_STEPS)).toBeLessThan(HISTORY_LIMIT);
  });
});

test.each(DEPLOYED)(
  "the $name machine waits at most 30 s for a throttled task, and never takes it for a crash",
  ({ definition }) => {
    const machines = [definition, ...Object.values(definition.States).flatMap((state) => state.ItemProcessor ?? [])];
    for (const { States } of machines) {
      for (const { Retry, Catch } of Object.values(States).filter(({ Type }) => Type === "Task")) {
        expect(Retry[0]).toMatchObject({ ErrorEquals: THROTTLED_TASK, MaxDelaySeconds: 30 });
        if (Catch) expect([Catch[0].ErrorEquals, States[Catch[0].Next].Result]).toEqual([THROTTLED_TASK, "handover"]);
      }
    }
  },
);
