import { describe, expect, test } from "vitest";
import { MAX_STEPS } from "../../lib/engine/strategy/cursor.ts";
import { SCENARIOS } from "./scenarios.ts";
import { trialOf, undisturbed } from "./trial.ts";

// The local interpreter reads these two flags, as Step Functions knows `States.Runtime` by its name.
const uncatchable = () => Object.assign(new Error("Died"), { isRetryable: false, isCatchable: false });
const retriesUsedUp = () => Object.assign(new Error("Failed"), { isRetryable: false });

/** Keeps house until the run stops. */
async function tended(trial, id: string) {
  const status = async () => {
    await trial.deployment().runHousekeeping();
    return (await trial.api.get(`/v1/runs/${id}`)).status;
  };
  await expect.poll(status).not.toMatch(/pending|running/);
  return trial.outcome(id);
}

for (const [title, scenario] of Object.entries(SCENARIOS)) {
  const expected = await undisturbed(scenario);

  describe(title, () => {
    test("an execution that dies with no catcher is carried on by housekeeping, and no call is repeated", async () => {
      const doomed = new Map([
        [1, "turn"],
        [2, "gate"],
        [3, "finish"],
      ]);
      const epochs = new Set();
      const intercept = (invoke) => async (task, cursor) => {
        epochs.add(cursor.epoch);
        const dies = doomed.get(cursor.epoch) === task;
        const result = dies && task === "finish" ? undefined : await invoke(task, cursor);
        if (dies) throw uncatchable();
        return result;
      };
      const trial = await trialOf(scenario, { intercept });

      expect(await tended(trial, await trial.submit())).toEqual(expected);
      expect([...epochs]).toEqual([1, 2, 3, 4]);
      expect(trial.fake.calls.length - expected.usage.modelCalls).toBeLessThan(scenario.width);
    });

    test("an execution that nears the history limit hands the run to a new one", async () => {
      const epochs = new Set();
      const intercept = (invoke) => (task, cursor) => {
        epochs.add(cursor.epoch);
        return invoke(task, cursor.epoch === 1 && cursor.steps > 0 ? { ...cursor, steps: MAX_STEPS - 1 } : cursor);
      };
      const trial = await trialOf(scenario, { intercept });

      expect(await trial.outcome(await trial.submit())).toEqual(expected);
      expect([[...epochs], trial.fake.calls.length]).toEqual([[1, 2], expected.usage.modelCalls]);
    });
  });
}

const [scenario] = Object.values(SCENARIOS);

test.each([
  ["executions that keep dying", uncatchable, "execution_died"],
  ["a task that keeps failing", retriesUsedUp, "internal_error"],
])("after %s the run fails with its cause, and can be resumed", async (_, fault, code) => {
  let broken = true;
  const intercept = (invoke) => (task, cursor) =>
    broken && task === "gate" ? Promise.reject(fault()) : invoke(task, cursor);
  const trial = await trialOf(scenario, { intercept });
  const id = await trial.submit();
  expect(await tended(trial, id)).toMatchObject({
    status: "failed",
    error: { code },
    nodes: { a: { status: "failed" } },
  });

  broken = false;
  const run = await trial.api.resume(id);
  expect([run.status, run.usage.modelCalls]).toEqual(["completed", trial.fake.calls.length]);
});
