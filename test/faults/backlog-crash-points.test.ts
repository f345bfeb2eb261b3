import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { atRest, BACKLOG_SCENARIOS, type BacklogScenario, respond } from "./backlog-scenarios.ts";
import { type BacklogTrial, backlogTrialOf, openBacklogTrial } from "./backlog-trial.ts";
import { crashAt, noteWrites, oneTaskAtATime } from "./writes.ts";

async function idle(trial: BacklogTrial) {
  while (await trial.deployment().backend.isBusy()) await sleep(5);
}

/** The crash points are whatever the request, and all that follows from it, is seen to write. */
async function survey({ prepare, act }: BacklogScenario) {
  const trial = await openBacklogTrial(respond, { intercept: oneTaskAtATime });
  await prepare(trial);
  await idle(trial);
  const points: string[] = [];
  trial.around = noteWrites(points);
  await act(trial);
  await idle(trial);
  const expected = await trial.standing();
  await trial.close();
  return { expected, points, calls: trial.fake.calls.length };
}

for (const [title, scenario] of Object.entries(BACKLOG_SCENARIOS)) {
  const { expected, points, calls } = await survey(scenario);
  /** From this write on, the request is on record and needs no client to repeat it. */
  const recordedAt = points.findIndex((point) => point.startsWith("PutItem"));

  // Before one write the stores are as after the last, so one scenario does for both moments, and for a turn's writes.
  const crashes =
    title === "a story that parks"
      ? points.flatMap((point) => ["before", "after"].map((moment) => [moment, point]))
      : points.filter((point) => !/-dev#|\/files\//.test(point)).map((point) => ["after", point]);

  describe(title, () => {
    test("ends as it should when undisturbed", () => {
      expect(expected).toMatchObject(scenario.ends);
    });

    test.each(crashes)(
      "a crash %s %s loses and doubles nothing, and repeats only a call in flight",
      async (moment, point) => {
        const trial = await backlogTrialOf(respond);
        await scenario.prepare(trial);
        await idle(trial);
        const { state, instrument } = crashAt(point, moment);
        await trial.boot({ instrument });
        await scenario.act(trial).catch(() => undefined);
        await expect.poll(() => state.dead, { interval: 5 }).toBe(true);

        await trial.boot();
        const kept = (await trial.api.list("/v1/runs")).reduce((sum, { usage }) => sum + usage.modelCalls, 0);
        const lost = trial.fake.calls.length - kept;
        await trial.deployment().runHousekeeping();
        if (points.indexOf(point) + (moment === "after" ? 1 : 0) <= recordedAt) await scenario.act(trial);
        await atRest(trial);

        expect(await trial.standing()).toEqual(expected);
        expect(trial.fake.calls).toHaveLength(calls + lost);
        expect(lost).toBeLessThanOrEqual(moment === "before" && point.includes("journal#") ? 1 : 0);
      },
    );
  });
}
