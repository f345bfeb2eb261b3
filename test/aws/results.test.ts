import { expect, test } from "vitest";
import { changeExperimentRecord } from "../../lib/store/experiments.ts";
import { chain } from "../support/protocols.ts";
import { onceReady } from "../support/stored-results.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";
import { useWorld } from "../support/world.ts";
import { startAwsDeployment } from "./lane/deployment.ts";

const { api, fake, deployment, stored } = useWorld(startAwsDeployment);
const { define, sweep, wait } = sweepsOf(api);

const metrics = { Length: { code: "function main({ text }) { return text.length }" } };
const lengths = async (name: string) =>
  (await onceReady(() => api.send("GET", `/v1/experiments/${name}/results`))).body.items.map(
    (result) => result.metrics.Length,
  );
const remains = (name: string) => stored(`experiment#${name}`, `experiments/${Buffer.from(name).toString("hex")}/`);

test("the data function scores an experiment, finish deletes it, and tick reads what changed since its snapshot", async () => {
  fake.respond = () => "x".repeat(40_000);
  const experiment = await define(chain(["a"]), { metrics });
  await sweep(experiment);
  expect(await lengths(experiment)).toEqual([40_000]);

  await sweep(experiment, { addReplicates: 1 });
  await api.ok("PUT", "/v1/schedules/again", { cron: "30 8 * * 1", target: { experiment, addReplicates: 1 } });
  await deployment().fire("again", "2030-01-07T08:30:00Z");
  const { sweepId } = (await api.get("/v1/schedules/again")).ticks[0];
  expect(await wait(sweepId)).toMatchObject({ total: 1, finished: 1 });
  await api.ok("POST", `/v1/experiments/${experiment}/results`, {
    results: [{ replicate: 4, metrics: { Length: 1 } }],
  });
  expect(await lengths(experiment)).toEqual([40_000, 40_000, 40_000, 1]);

  await api.ok("DELETE", `/v1/experiments/${experiment}`);
  await expect.poll(() => remains(experiment)).toEqual([]);
  expect((await api.send("GET", `/v1/sweeps/${sweepId}`)).status).toBe(404);
});

test("dispatch has a script's values computed for a look, and stops the sweep", async () => {
  fake.respond = ({ prompt }) => "x".repeat((prompt.includes("loud") ? 100 : 1) + (fake.calls.length % 3));
  const name = await define(chain(["a"]), { metrics, factors: TONE, replicates: 12 });
  await sweep(name, { maxRuns: 1 });
  await lengths(name);
  const { stoppedEarly } = await sweep(name, { stop: { margin: 5 }, concurrency: 8 });
  expect(stoppedEarly).toMatchObject({ looks: 1 });
});

test("housekeeping has a scripted result scored before its run expires, and finishes a deletion", async () => {
  fake.respond = () => "four";
  const name = await define(chain(["a"]), { metrics });
  await sweep(name);
  await expect
    .poll(async () => {
      await deployment().runHousekeeping({ retentionDays: 1e-9 });
      return api.list(`/v1/runs?tag=experiment:${name}`);
    })
    .toEqual([]);
  expect(await lengths(name)).toEqual([4]);

  const deletedAt = new Date().toISOString();
  await changeExperimentRecord(deployment().platform, name, (record) => ({ ...record, format: 2, deletedAt }));
  await deployment().runHousekeeping();
  await expect.poll(() => remains(name)).toEqual([]);
});
