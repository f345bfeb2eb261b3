import { describe, expect, test } from "vitest";
import { listUnsettledRuns } from "../../lib/store/runs.ts";
import { SCENARIOS, WITH_GRAPH } from "./scenarios.ts";
import { trialOf, undisturbed } from "./trial.ts";
import { aroundEveryCall, crashAt, noteWrites, oneTaskAtATime } from "./writes.ts";

/** The crash points are whatever an undisturbed run is seen to write. */
async function survey(scenario) {
  const points: string[] = [];
  const instrument = aroundEveryCall(noteWrites(points));
  return { expected: await undisturbed(scenario, { instrument, intercept: oneTaskAtATime }), points };
}

/** Putting a connection, publishing a protocol, and counting and announcing a run go the same way whatever the run does. */
const SAME_IN_EVERY_SCENARIO = /^(secrets\.create|PutItem (connections|protocol)|UpdateItem usage|bus\.publish)/;

for (const [at, [title, scenario]] of Object.entries(WITH_GRAPH).entries()) {
  const { expected, points } = await survey(scenario);

  describe(title, () => {
    test("has crash points in the table, the secrets and the workflows", () => {
      const kinds = points.map((point) => point.split(" ")[0]);
      expect(kinds).toEqual(expect.arrayContaining(["PutItem", "secrets.create", "workflows.start"]));
    });

    // A download writes only a scratch file, which no restart sees.
    const ownPoints = points.filter(
      (point) => !point.startsWith("blobs.getFile") && (at === 0 || !SAME_IN_EVERY_SCENARIO.test(point)),
    );

    test.each(
      ownPoints.flatMap((point) => [
        ["before", point],
        ["after", point],
      ]),
    )("a crash %s %s repeats only calls in flight, and ends as an undisturbed run does", async (moment, point) => {
      const { state, instrument } = crashAt(point, moment);
      const trial = await trialOf(scenario, { instrument });
      const { api, fake } = trial;
      const accepted = await trial.submit().catch(() => undefined);
      await expect.poll(() => state.dead, { interval: 5 }).toBe(true);

      await trial.boot();
      const kept = (await api.list("/v1/runs"))[0]?.usage.modelCalls ?? 0;
      const sentBefore = fake.calls.length;
      await trial.deployment().runHousekeeping();
      // A client whose run was accepted does nothing more: housekeeping alone must finish it.
      const id = accepted ?? (await trial.submit());

      expect(await trial.outcome(id)).toEqual(expected);
      expect(sentBefore - kept).toBeLessThanOrEqual(scenario.width);
      expect(fake.calls.length - sentBefore).toBe(expected.usage.modelCalls - kept);
      expect(await api.list("/v1/runs")).toHaveLength(1);
      const unsettled = async () => (await listUnsettledRuns(trial.deployment().backend.platform).next()).value;
      await expect.poll(unsettled, { interval: 5 }).toBeUndefined();
      expect((await api.get("/v1/usage")).total).toMatchObject({ runs: 1, usage: expected.usage });
    });
  });
}

test("a deletion that is cut short hides the run at once, and housekeeping finishes it", async () => {
  const [scenario] = Object.values(SCENARIOS);
  const { instrument } = crashAt("blobs.deleteFolder runs/run_* (1)", "before");
  const trial = await trialOf(scenario, { instrument });
  const { id } = await trial.api.wait(await trial.submit());
  expect((await trial.api.send("DELETE", `/v1/runs/${id}`)).status).toBe(500);

  await trial.boot();
  expect([(await trial.api.send("GET", `/v1/runs/${id}`)).status, await trial.api.list("/v1/runs")]).toEqual([404, []]);
  await trial.deployment().runHousekeeping();
  expect((await trial.deployment().objects("runs")).size).toBe(0);
  expect(await trial.deployment().platform.table.first({ partition: `run#${id}` })).toBeUndefined();
});
