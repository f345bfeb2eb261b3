import { expect, test } from "vitest";
import { stories } from "../../support/backlogs.ts";
import { cli } from "../../support/cli.ts";
import { elapse, fastForward, LIMIT_SECONDS, useWorldWithClock } from "../../support/clock.ts";
import { isRunning, makeProject, startProxy } from "../../support/runner.ts";

const world = useWorldWithClock();
const { api } = world;

/** For what a runner does by its own timers, which no test can move. */
const BRIEF_LEASE = { leaseSeconds: 3 };
const LONG_LEASE = { leaseSeconds: LIMIT_SECONDS };

/** A runner waits for its agent to end, but only sends SIGKILL to the agent's helper, which may take a moment to go. */
async function expectKilled(calls: { pids: number[] }[]) {
  expect(calls.map(({ pids: [agent] }) => agent).filter(isRunning)).toEqual([]);
  await expect.poll(() => calls.flatMap(({ pids }) => pids.filter(isRunning))).toEqual([]);
}

test("a runner killed in mid-story takes its agent with it, and the story is committed once, on its first attempt", async () => {
  const project = await makeProject(world, {
    backlog: { limits: { maxAttempts: 1 }, stories: stories("cart", "till") },
    plan: {
      cart: [
        { write: { "cart.md": "Half" }, result: { status: "blocked", summary: "Stale." }, hang: "stubbornly" },
        { write: { "cart.md": "Whole\n" } },
      ],
    },
  });
  const { agent, repository } = project;
  const first = project.spawn(LONG_LEASE);
  const id = await project.backlog.start();
  await expect.poll(agent.calls).toHaveLength(1);
  expect(agent.calls()[0].pids.filter(isRunning)).toHaveLength(2);

  await first.end("SIGKILL");
  await expect.poll(() => agent.calls()[0].pids.filter(isRunning)).toEqual([]);
  await elapse(LIMIT_SECONDS * 1000);
  project.spawn();

  expect((await project.ended(id)).status).toBe("completed");
  expect(repository.subjects()).toEqual(["cart: Title of cart", "till: Title of till"]);
  expect([repository.changedBy("main^"), repository.read("cart.md")]).toEqual([["cart.md"], "Whole\n"]);
});

test("a runner killed between its commit and its report finds that commit, and the late report is refused", async () => {
  const project = await makeProject(world, { backlog: { stories: stories("cart") } });
  const { repository, backlog, key } = project;
  let held: { path: string; body: object };
  const proxy = await startProxy(world.deployment().url, (path, body) => {
    if (body.report?.type !== "committed") return undefined;
    held = { path, body };
    return "hold";
  });
  const first = project.spawn(LONG_LEASE, proxy);
  const id = await backlog.start();
  await expect.poll(() => held).toBeDefined();
  await first.end("SIGKILL");
  const commit = repository.git("rev-parse", "main");
  repository.commit("Meanwhile", { "other.md": "" });

  await elapse(LIMIT_SECONDS * 1000);
  await expect.poll(async () => (await project.jobs(id)).at(-1).state).toBe("queued");
  expect(await api.send("POST", held.path, held.body, { key })).toMatchObject({
    status: 409,
    body: { detail: expect.stringContaining("expired") },
  });
  project.spawn();

  expect((await project.ended(id)).status).toBe("completed");
  expect(repository.subjects()).toEqual(["cart: Title of cart", "Meanwhile"]);
  expect(await backlog.commits()).toMatchObject([{ git: { commit } }]);
  expect(repository.leftovers()).toEqual([]);
});

test.each(["SIGINT", "SIGTERM"] as const)("%s stops the agent, gives the job back and exits with 0", async (signal) => {
  const project = await makeProject(world, { backlog: { stories: stories("cart") }, plan: { cart: [{ hang: true }] } });
  const runner = project.spawn({ leaseSeconds: 600 });
  const id = await project.backlog.start();
  await expect.poll(project.agent.calls).toHaveLength(1);

  expect((await runner.end(signal)).code).toBe(0);

  expect(project.agent.calls()[0].pids.filter(isRunning)).toEqual([]);
  expect(await project.jobs(id)).toMatchObject([{ state: "queued", report: null }]);
  await api.cancel(id);
});

test("with no runner for its backlog a run pauses, and it goes on by itself with every attempt left", async () => {
  const project = await makeProject(world, { backlog: { limits: { maxAttempts: 1 }, stories: stories("cart") } });
  project.start({ name: "elsewhere", backlogs: ["another"] });

  const run = await fastForward(project.backlog.run());
  expect([run.status, run.error.code, project.agent.calls()]).toEqual(["paused", "runner_missing", []]);
  const { url, apiKey } = world.deployment();
  const shown = await cli(["show", run.id], { env: { CONSORT_URL: url, CONSORT_API_KEY: apiKey } });
  expect(shown).toMatchObject({ stdout: expect.stringContaining("goes on by itself"), stderr: "" });

  project.start();
  expect((await project.ended(run.id)).status).toBe("completed");
});

test("heartbeats keep a job for longer than its lease, and cancelling the run kills the agent", async () => {
  const project = await makeProject(world, { backlog: { stories: stories("cart") }, plan: { cart: [{ hang: true }] } });
  let beats = 0;
  const proxy = await startProxy(world.deployment().url, (path) => {
    if (path.endsWith("/heartbeat")) beats++;
    return undefined;
  });
  const runner = project.start(BRIEF_LEASE, proxy);
  const id = await project.backlog.start();
  await expect.poll(project.agent.calls).toHaveLength(1);
  await expect.poll(() => beats).toBeGreaterThan(3);
  expect(project.agent.calls().flatMap(({ pids }) => pids.filter(isRunning))).toHaveLength(2);

  await api.cancel(id);

  await expect.poll(() => runner.lines.at(-1)).toContain("is no longer wanted");
  await expectKilled(project.agent.calls());
});

test("a runner that can't renew its lease stops its agent", async () => {
  const project = await makeProject(world, { backlog: { stories: stories("cart") }, plan: { cart: [{ hang: true }] } });
  const proxy = await startProxy(world.deployment().url, () => (project.agent.calls().length > 0 ? "cut" : undefined));
  const runner = project.start(BRIEF_LEASE, proxy);
  const id = await project.backlog.start();

  await expect.poll(() => runner.lines.join("\n")).toContain("its lease has expired");
  await expectKilled(project.agent.calls());
  await api.cancel(id);
});

test("claims and reports ride out dropped connections and server errors, with no work done twice", async () => {
  const project = await makeProject(world, { backlog: { stories: stories("cart") } });
  let requests = 0;
  const proxy = await startProxy(world.deployment().url, () => (["cut", 502, undefined] as const)[requests++ % 3]);
  project.start({}, proxy);

  expect((await project.ended(await project.backlog.start())).status).toBe("completed");
  expect(project.agent.calls()).toHaveLength(1);
});
