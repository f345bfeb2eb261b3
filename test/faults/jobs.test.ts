import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { changeJobRecord } from "../../lib/store/jobs.ts";
import { listUnsettledRuns } from "../../lib/store/runs.ts";
import { apiOf } from "../support/api.ts";
import { clock, fastForward } from "../support/clock.ts";
import { COHORT, SPLIT } from "../support/data-team.ts";
import { addDataset } from "../support/datasets.ts";
import { type LocalDeployment, startLocalDeployment } from "../support/deployment.ts";
import { latch } from "../support/latch.ts";
import { openPool, pythonProtocol, runnerBacklog } from "../support/pool.ts";
import { sweepsOf } from "../support/sweeps.ts";
import { type Around, aroundEveryCall, crashAt, noteWrites, oneTaskAtATime } from "./writes.ts";

/** No lease runs out, and no execution wakes by itself, while a test lasts. */
const PATIENT = { leaseSeconds: 600 };

async function openTrial(options: object = {}, pace = (invoke) => invoke) {
  const folder = await mkdtemp(join(tmpdir(), "consort-test-"));
  const machine = { tasks: [] as string[], inFlight: 0, isAsleep: false };
  const intercept = (invoke) => async (task, payload) => {
    machine.tasks.push(task);
    machine.inFlight++;
    const result = await invoke(task, payload).finally(() => machine.inFlight--);
    machine.isAsleep ||= result?.outcome === "wait";
    return result;
  };
  let deployment: LocalDeployment = await startLocalDeployment({
    intercept: (invoke) => pace(intercept(invoke)),
    ...options,
    folder,
  });
  const api = apiOf(() => deployment);
  return {
    api,
    machine,
    pool: await openPool(api, "lab"),
    deployment: () => deployment,
    async boot() {
      await deployment.close();
      deployment = await startLocalDeployment({ intercept, folder });
    },
    async close() {
      await deployment.close();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

async function trialOf(options?: object) {
  const trial = await openTrial(options);
  onTestFinished(trial.close);
  return trial;
}

/** A story, and a runner that outlives the backend: it keeps the job in hand, and sends its report again. */
async function storyOn(trial: Awaited<ReturnType<typeof openTrial>>) {
  const { api, machine } = trial;
  const path = "/v1/backlogs/shop";
  await api.ok("PUT", path, runnerBacklog(trial.pool.name));
  const runner = trial.pool.runner({ backlogs: ["shop"], ...PATIENT });
  await runner.claim();
  const worked: string[] = [];
  let [id, inHand] = [undefined, undefined];

  async function advance() {
    if (!inHand) {
      inHand = await runner.claim();
      if (!inHand) return;
      worked.push(inHand.order.type);
    }
    await runner.heartbeat(inHand);
    machine.isAsleep = false;
    const { status, text } = await runner.report(inHand);
    if (status !== 204) throw new Error(text);
    inHand = undefined;
  }

  return {
    /** It asks only once the machine sleeps, so that every run of this makes the same writes. */
    async drive(isOver = () => false) {
      const headers = { "idempotency-key": "trial" };
      id ??= (await api.ok("POST", `${path}/runs`, {}, { headers })).id;
      while (!isOver() && ["pending", "running"].includes((await api.get(`/v1/runs/${id}`)).status)) {
        await (machine.isAsleep || inHand ? advance() : sleep(5));
      }
    },
    /** Stands in for the wait until a lease runs out whose claim was never answered. */
    async expireUnheardLeases() {
      for (const job of id ? await api.list(`/v1/runs/${id}/jobs`) : []) {
        if (job.state !== "leased" || job.id === inHand?.id) continue;
        await changeJobRecord(trial.deployment().backend.platform, job.id, (now) => ({
          ...now,
          lease: { ...now.lease, expiresAt: new Date(0).toISOString() },
        }));
      }
    },
    standing: async () => ({
      worked,
      runs: (await api.list("/v1/runs")).map(({ status }) => status),
      board: (await api.get(path)).board,
      commits: (await api.list(`${path}/commits`)).length,
      journal: (await api.list(`${path}/stories/one/journal`)).map(({ type }) => type),
      jobs: (await api.list(`/v1/runs/${id}/jobs`)).map(({ type, state }) => `${type} ${state}`),
    }),
  };
}

async function survey() {
  const points: string[] = [];
  const trial = await openTrial({ instrument: aroundEveryCall(noteWrites(points)) }, oneTaskAtATime);
  const story = await storyOn(trial);
  points.length = 0;
  await story.drive();
  // A run shows as completed before its last writes.
  while (!(await listUnsettledRuns(trial.deployment().backend.platform).next()).done) await sleep(5);
  const surveyed = { points: [...points], expected: await story.standing() };
  await trial.close();
  return surveyed;
}

const { points, expected } = await survey();

test("an undisturbed story is three jobs, each done once, with crash points at its jobs and its pool", () => {
  expect(expected).toMatchObject({
    worked: ["agent", "verify", "commit"],
    runs: ["completed"],
    board: { one: "done" },
    commits: 1,
  });
  expect(points.join()).toMatch(/PutItem job#.*PutItem pool#/);
});

// Before one write the stores are as after the last. Around a job's writes, what the runner has heard differs too.
test.each([
  ...points.map((point) => ["after", point]),
  ...points.filter((point) => point.startsWith("PutItem job#")).map((point) => ["before", point]),
])("a crash %s %s loses no job, and has none done twice", async (moment, point) => {
  const { state, instrument } = crashAt(point, moment);
  const trial = await trialOf({ instrument });
  const story = await storyOn(trial);
  await story.drive(() => state.dead).catch(() => undefined);
  await expect.poll(() => state.dead, { interval: 5 }).toBe(true);

  await trial.boot();
  await story.expireUnheardLeases();
  await trial.deployment().runHousekeeping();
  await story.drive();
  expect(await story.standing()).toEqual(expected);
});

test("a story's jobs are each done once when every write lands, loses its reply and is sent again", async () => {
  const twice: Around = async ({ isWrite }, perform) => {
    if (isWrite) await perform().catch(() => undefined);
    return perform();
  };
  const story = await storyOn(await trialOf({ instrument: aroundEveryCall(twice) }));
  await story.drive();
  expect(await story.standing()).toEqual(expected);
});

test("no task waits while a runner works, and its report doesn't wait for the sleeping execution", async () => {
  const { api, pool, machine, deployment } = await trialOf();
  const runner = pool.runner(PATIENT);
  await runner.claim();
  const id = await api.start(pythonProtocol(pool.name));
  const job = await runner.take();
  await expect.poll(() => machine).toMatchObject({ isAsleep: true, inFlight: 0 });

  await runner.report(job);
  expect((await api.wait(id)).status).toBe("completed");
  expect(await deployment().platform.workflows.status("chain", `${id}-1`)).toBe("running");
  expect(Math.max(...deployment().payloadBytes)).toBeLessThan(300);
});

test("looking in on a Python node loads no table", async () => {
  const { api, pool, machine } = await trialOf({ clock });
  await addDataset(api, "cohort", COHORT, SPLIT);
  machine.tasks.length = 0;
  const id = await api.start(pythonProtocol(pool.name, { datasets: ["cohort"] }));
  // Nobody comes, so the machine looks in once its grace is over.
  expect((await fastForward(api.wait(id))).error.code).toBe("runner_missing");
  expect(machine.tasks).toEqual(["turn", "data", "turn", "finish"]);

  const job = await pool.runner().work();
  expect([job.order.type, (await api.wait(id)).fields]).toEqual(["script", { n: 7 }]);
  expect(machine.tasks.filter((task) => task === "data")).toHaveLength(2);
});

test("a sweep that hears of its run's pause only after a runner has woken that run doesn't pause", async () => {
  const [reached, woken, written] = [latch(), latch(), latch()];
  const holdPause: Around = async ({ name, input }, perform) => {
    if (!name.startsWith("PutItem sweep#") || input.Item.status !== "paused") return perform();
    reached.open();
    await woken.opened;
    return perform().finally(written.open);
  };
  const { api, pool } = await trialOf({ instrument: aroundEveryCall(holdPause), clock });
  const sweeps = sweepsOf(api);
  const { id } = await sweeps.start(await sweeps.define(pythonProtocol(pool.name), { replicates: 1 }));
  await fastForward(reached.opened);
  const job = await pool.runner().take();
  woken.open();
  await written.opened;

  expect((await api.get(`/v1/sweeps/${id}`)).status).toBe("running");
  await pool.runner().report(job);
  expect((await sweeps.wait(id)).status).toBe("completed");
});
