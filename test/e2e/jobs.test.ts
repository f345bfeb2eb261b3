import { describe, expect, test } from "vitest";
import { putBacklog } from "../support/backlogs.ts";
import { elapse, fastForward, IS_REAL_TIME, useWorldWithClock } from "../support/clock.ts";
import { COMMIT, openPool, pythonProtocol, runnerBacklog, runnerOf, turn } from "../support/pool.ts";
import { sweepsOf } from "../support/sweeps.ts";

const { api, deployment, stored } = useWorldWithClock();
const jobsOf = (id: string) => api.list(`/v1/runs/${id}/jobs`);
const expiryOf = ({ lease }) => elapse(Math.max(0, Date.parse(lease.expiresAt) - Date.now()) + 20);
const value = (n: number) => ({ type: "value", value: { n } });

/** A run whose one job is a script's, in a pool whose runner is known to be there. */
async function scriptRun() {
  const pool = await openPool(api);
  const runner = pool.runner();
  await runner.claim();
  return { pool, runner, id: await api.start(pythonProtocol(pool.name)) };
}

async function storyRun(more?: object) {
  const pool = await openPool(api);
  const backlog = await putBacklog(api, runnerBacklog(pool.name, more));
  const named = (runner: string) => pool.runner({ runner, backlogs: [backlog.name], scripts: false });
  return { pool, backlog, named, runner: named("one"), id: await backlog.start() };
}

async function parkedStory() {
  const story = await storyRun({ operator: { enabled: true } });
  await story.runner.work(turn("awaiting_operator", { actions: ["Buy the domain"] }));
  await story.runner.work();
  await story.runner.work();
  await api.wait(story.id);
  const [park] = await story.backlog.parks();
  return { ...story, park, confirm: `/v1/parks/${park.id}/confirm` };
}

test("a story is a turn, its checks and a commit, each kept with the run as that runner's word", async () => {
  const { backlog, runner, id } = await storyRun();
  const dev = await runner.take();
  await runner.report(dev, turn(), { log: "Thinking", diff: "+one" });
  const [verify, commit] = [await runner.work(), await runner.work()];

  expect((await api.wait(id)).status).toBe("completed");
  expect([dev.order.prompt, verify.order.checks, commit.order.worktree]).toEqual([
    expect.stringContaining("The first"),
    [{ command: "test" }],
    { story: "one", runId: id },
  ]);
  expect([await backlog.board(), (await backlog.commits())[0].git]).toEqual([
    { one: "done" },
    { commit: COMMIT, branch: "main", runner: "one" },
  ]);
  expect((await jobsOf(id)).map((job) => `${job.type} ${job.state} ${job.runner}`)).toEqual(
    ["agent", "verify", "commit"].map((type) => `${type} reported one`),
  );
  expect(await api.get(`/v1/runs/${id}/jobs/${dev.id}`)).toMatchObject({ log: "Thinking", diff: "+one" });
});

test("of several claims at once, one gets the lease", async () => {
  const { pool, runner, id } = await scriptRun();
  await runner.heartbeat(await runner.take(), { release: true });
  const claims = await Promise.all([..."abcd"].map((name) => pool.runner({ runner: name }).claim()));

  expect(claims.filter(Boolean)).toHaveLength(1);
  await runner.report(claims.find(Boolean));
  expect((await api.wait(id)).fields).toEqual({ n: 7 });
});

test("the first report stands, and repeating it changes nothing", async () => {
  const { runner, id } = await scriptRun();
  const job = await runner.work(value(1));
  const [run, kept] = [await api.wait(id), await api.get(`/v1/runs/${id}/jobs/${job.id}`)];

  expect([(await runner.report(job, value(1))).status, (await runner.report(job, value(2))).status]).toEqual([
    204, 204,
  ]);
  expect([await api.wait(id), await api.get(`/v1/runs/${id}/jobs/${job.id}`)]).toEqual([run, kept]);
  expect([run.fields, (await runner.heartbeat(job)).status, await runner.claim()]).toEqual([{ n: 1 }, 409, null]);
});

test("a job that is given back is on offer at once, however often", async () => {
  const { runner, id } = await scriptRun();
  for (let times = 0; times < 6; times++) {
    const job = await runner.take({ leaseSeconds: 600 });
    expect((await runner.heartbeat(job, { release: true })).status).toBe(200);
    expect((await runner.report(job)).status).toBe(409);
  }
  await runner.work();
  expect((await api.wait(id)).status).toBe("completed");
});

test("cancelling a run refuses its job's next heartbeat, and takes a queued job off offer", async () => {
  const { pool, runner, id } = await scriptRun();
  const job = await runner.take();
  const queued = await api.start(pythonProtocol(pool.name));
  await expect.poll(() => jobsOf(queued)).toHaveLength(1);
  expect((await runner.heartbeat(job)).status).toBe(200);
  await Promise.all([api.cancel(id), api.cancel(queued)]);

  expect((await runner.heartbeat(job)).body).toMatchObject({ status: 409, detail: `${job.id} is no longer wanted` });
  expect([(await runner.report(job)).status, await runner.claim()]).toEqual([409, null]);
  expect([await jobsOf(id), await jobsOf(queued)]).toMatchObject([[{ state: "withdrawn" }], [{ state: "withdrawn" }]]);
  expect((await api.wait(id)).status).toBe("cancelled");
});

test("a runner that is unable pauses the run, and a resume offers the job again with no attempt used", async () => {
  const { runner, id } = await storyRun({ limits: { maxAttempts: 1 } });
  const refused = await runner.work({ type: "unable", code: "runner_refused", message: "No agent is configured" });
  expect(await api.wait(id)).toMatchObject({
    status: "paused",
    error: { code: "runner_refused", message: "The runner one: No agent is configured", node: "one" },
  });
  expect([await runner.claim(), (await api.wait(id)).status]).toEqual([null, "paused"]);

  await api.ok("POST", `/v1/runs/${id}/resume`);
  expect((await runner.work()).id).toBe(refused.id);
  await runner.work();
  await runner.work();
  expect((await api.wait(id)).status).toBe("completed");
});

test("a script that failed is a new job when its run is resumed", async () => {
  const { runner, id } = await scriptRun();
  const first = await runner.work({ type: "script_error", code: "script_failed", message: "No" });
  expect((await api.wait(id)).error).toEqual({ code: "script_failed", message: "No", node: "s" });

  await api.ok("POST", `/v1/runs/${id}/resume`);
  expect((await runner.work()).id).not.toBe(first.id);
  expect((await api.wait(id)).fields).toEqual({ n: 7 });
});

test("a report that doesn't fit its order is refused, and the lease is still good", async () => {
  const { runner, id } = await storyRun();
  await runner.work();
  const job = await runner.take();
  const faults = async (report: object) => (await runner.report(job, report)).body.errors;

  expect(await faults(turn())).toEqual([{ path: "report.type", message: "does not answer an order of type verify" }]);
  expect(await faults({ type: "checks", checks: [], changed: true })).toMatchObject([{ path: "report.checks" }]);
  expect(await faults({ type: "committed", commit: "--help", changes: [] })).toMatchObject([{ path: "report.commit" }]);
  await runner.report(job);
  await runner.work();
  expect((await api.wait(id)).status).toBe("completed");
});

test("a commit that a cancelled run began is the same job for the next run", async () => {
  const { backlog, runner, id } = await storyRun();
  await runner.work();
  await runner.work();
  const commit = await runner.take();
  await api.cancel(id);
  await runner.heartbeat(commit);

  const next = await backlog.start();
  const again = await runner.work();
  expect([again.id, again.order]).toEqual([commit.id, commit.order]);
  expect([(await api.wait(next)).status, (await backlog.commits()).length]).toEqual(["completed", 1]);
});

test("a runner's key reaches its own pool's jobs, and nothing else", async () => {
  const { pool, id, park, confirm } = await parkedStory();
  const asRunner = (method: string, path: string, body?: object) => api.send(method, path, body, { key: pool.key });
  const other = await scriptRun();
  const job = await other.runner.take();

  const refusals = [
    await asRunner("GET", "/v1/runs"),
    await asRunner("GET", `/v1/runs/${id}`),
    await asRunner("GET", `/v1/runs/${id}/jobs`),
    await asRunner("POST", confirm, { actions: [0] }),
    await asRunner("POST", `/v1/pools/${other.pool.name}/claims`, { runner: "one", scripts: true }),
    await runnerOf(api, other.pool.name, pool.key, {}).heartbeat(job),
    await runnerOf(api, other.pool.name, pool.key, {}).report(job),
  ];
  expect(refusals.map(({ status }) => status)).toEqual(refusals.map(() => 403));
  expect(refusals.at(-1).body.detail).toContain(`is for the pool ${pool.name}`);
  expect([(await pool.runner().report(job)).status, await pool.runner().claim()]).toEqual([404, null]);
  expect((await api.get(`/v1/parks/${park.id}`)).state).toBe("open");
  await api.cancel(other.id);
});

test("a runner's key without a pool is told that it needs one", async () => {
  const { key } = await api.ok("POST", "/v1/keys", { name: "loose", scopes: ["runner"] });
  expect((await api.send("POST", "/v1/pools/lab/claims", { runner: "one" }, { key })).body).toMatchObject({
    status: 403,
    detail: 'This needs a key for the pool lab, and the key "loose" names no pool',
  });
});

test("a confirmation that reverifies waits for the runner's checks, and holds only if they pass", async () => {
  const { runner, id, park, confirm } = await parkedStory();
  const stateOfPark = async () => (await api.get(`/v1/parks/${park.id}`)).state;
  await api.ok("POST", confirm, { actions: [0], reverify: true });
  await runner.work({ type: "checks", checks: [{ check: "test", passed: false, output: "No" }], changed: false });
  expect(await stateOfPark()).toBe("open");

  await api.ok("POST", confirm, { actions: [0], reverify: true });
  await runner.work();
  expect([await stateOfPark(), (await api.wait(id)).status]).toEqual(["confirmed", "completed"]);
});

test("deleting a run deletes its jobs, with their input and logs", async () => {
  const { runner, id } = await scriptRun();
  const job = await runner.take();
  await runner.report(job, value(1), { log: "Printed" });
  await api.wait(id);
  expect((await stored(`job#${job.id}`, `runs/${id}`)).join()).toContain("Printed");

  await api.ok("DELETE", `/v1/runs/${id}`);
  expect([await stored(`job#${job.id}`, `runs/${id}`), (await runner.report(job)).status]).toEqual([[], 404]);
});

test("deleting a backlog deletes its runs' jobs and its parks' jobs", async () => {
  const { backlog, runner, id, confirm } = await parkedStory();
  await api.ok("POST", confirm, { actions: [0], reverify: true });
  const jobs = [...(await jobsOf(id)), await runner.take()];
  const kept = async () => {
    const items = await deployment().platform.table.getMany(jobs.map((job) => ({ pk: `job#${job.id}`, sk: "job" })));
    return items.filter(Boolean).length;
  };

  expect(await kept()).toBe(4);
  await api.ok("DELETE", backlog.path);
  expect([await kept(), (await runner.heartbeat(jobs[3])).status]).toEqual([0, 404]);
});

// Each of these waits for a lease or for the grace of a missing runner, so in real time they go side by side.
describe("in time", { concurrent: IS_REAL_TIME }, () => {
  test("a report on an expired lease is refused, and the job goes to the next claim", async ({ expect }) => {
    const { pool, runner, id } = await scriptRun();
    const lost = await runner.take({ leaseSeconds: 2 });
    await expiryOf(lost);
    expect((await runner.report(lost, value(1))).body).toMatchObject({
      status: 409,
      detail: expect.stringContaining("expired at"),
    });
    expect((await runner.heartbeat(lost)).status).toBe(409);

    const second = pool.runner({ runner: "two" });
    const job = await second.take();
    expect([job.id, (await runner.report(lost, value(1))).status]).toEqual([lost.id, 409]);
    await second.report(job, value(2));
    expect((await runner.report(lost, value(1))).status).toBe(409);
    expect((await api.wait(id)).status).toBe("completed");
    expect(await api.node(id, "s")).toMatchObject({ fields: { n: 2 }, runner: "two" });
  });

  test("a heartbeat moves a lease's end, and nobody else gets the job meanwhile", async ({ expect }) => {
    const { pool, runner, id } = await scriptRun();
    const job = await runner.take();
    const renewed = (await runner.heartbeat(job)).body;
    expect([renewed.id, renewed.expiresAt > job.lease.expiresAt]).toEqual([job.lease.id, true]);
    expect(await pool.runner({ runner: "two" }).claim()).toBeNull();
    await api.cancel(id);
  });

  test("a job that is lost five times pauses its run, and is not done again until a resume", async ({ expect }) => {
    const { runner, id } = await scriptRun();
    let job: Awaited<ReturnType<typeof runner.take>>;
    for (let times = 0; times < 5; times++) {
      job = await runner.take({ leaseSeconds: 2 });
      await expiryOf(job);
    }
    expect([await runner.claim(), (await runner.report(job)).status]).toEqual([null, 409]);
    expect((await api.wait(id)).error).toMatchObject({
      code: "runner_failed",
      message: expect.stringContaining("lost 5 times"),
    });

    await api.ok("POST", `/v1/runs/${id}/resume`);
    await runner.work();
    expect((await api.wait(id)).status).toBe("completed");
  });

  test("with no runner a run pauses, uses no attempt, and goes on by itself when one asks", async ({ expect }) => {
    const { pool, backlog, runner, id } = await storyRun({ limits: { maxAttempts: 1 } });
    const bystander = pool.runner({ runner: "elsewhere", backlogs: ["another"] });
    await bystander.claim();
    expect(await fastForward(api.wait(id))).toMatchObject({
      status: "paused",
      error: { code: "runner_missing", message: expect.stringContaining(`serves the backlog ${backlog.name}`) },
    });
    expect([await bystander.claim(), (await api.wait(id)).status]).toEqual([null, "paused"]);

    const dev = await runner.take();
    expect(await api.get(`/v1/runs/${id}`)).toMatchObject({ status: "running", error: null });
    await runner.report(dev);
    await runner.work();
    await runner.work();
    expect([(await api.wait(id)).status, await backlog.board()]).toEqual(["completed", { one: "done" }]);
  });

  test("a sweep pauses with its runs, and a runner's first claim wakes it and all of them", async ({ expect }) => {
    const [pool, sweeps] = [await openPool(api), sweepsOf(api)];
    const name = await sweeps.define(pythonProtocol(pool.name), { replicates: 3, metrics: { N: { from: "s.n" } } });
    const { id, status, error } = await fastForward(sweeps.sweep(name, { concurrency: 2 }));
    const statuses = async () => (await api.list(`/v1/runs?protocol=${name}`)).map((run) => run.status);
    expect([status, error.code]).toEqual(["paused", "runner_missing"]);
    await expect.poll(statuses).toEqual(["paused", "paused"]);

    const runner = pool.runner();
    const first = await runner.take();
    expect([await statuses(), (await api.get(`/v1/sweeps/${id}`)).status]).toEqual([["running", "running"], "running"]);
    await runner.report(first);
    await runner.work();
    await runner.work();
    expect(await sweeps.wait(id)).toMatchObject({ status: "completed", finished: 3, failed: 0 });
    expect((await sweeps.results(name)).map(({ metrics }) => metrics.N)).toEqual([7, 7, 7]);
  });

  test("a story stays with the runner that has its worktree, and waits for it by name", async ({ expect }) => {
    const { named, runner, id } = await storyRun();
    const dev = await runner.take();
    await runner.claim({ leaseSeconds: 2 });
    await runner.report(dev);
    await named("two").claim();
    expect((await fastForward(api.wait(id))).error.message).toMatch(
      /^The runner one .* has this story's worktree, is gone/,
    );
    expect(await named("two").claim()).toBeNull();

    await runner.work();
    await runner.work();
    expect((await api.wait(id)).status).toBe("completed");
  });
});
