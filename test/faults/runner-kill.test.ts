import { existsSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stories } from "../support/backlogs.ts";
import { elapse, useWorldWithClock } from "../support/clock.ts";
import { makeProject, openProxy } from "../support/runner.ts";
import { killable } from "./killed.ts";

const world = useWorldWithClock();

const KEYS = ["a", "b", "c"];
const LEASE_SECONDS = 600;

/** Says that it is running, and waits to be let through. Only the merged result is checked on no branch. */
const GATE = `at=$(git symbolic-ref -q HEAD > /dev/null && echo checks || echo recheck)
touch "../../$at-$(basename "$PWD")"
until [ -e "../../pass-$at" ]; do sleep 0.05; done`;

/** Three stories at once, and the points of their run at which `kill` is called. */
async function threeAtOnce(host: Parameters<typeof makeProject>[0]) {
  const project = await makeProject(host, {
    backlog: { concurrency: 3, limits: { maxAttempts: 1 }, verify: [{ command: "gate" }], stories: stories(...KEYS) },
    plan: Object.fromEntries(KEYS.map((key) => [key, [{ write: { [`${key}.md`]: key }, until: "pass-turns" }]])),
    config: { concurrency: 3, leaseSeconds: LEASE_SECONDS, commands: { gate: ["sh", "-c", GATE] } },
  });
  const { agent, backlog, repository } = project;
  const waitingAt = (point: string) => readdirSync(repository.home).filter((name) => name.startsWith(`${point}-`));
  let unreported = 0;
  const connect = () =>
    openProxy(
      () => host.deployment().url,
      (_, { report }) => {
        if (report?.type !== "committed" || existsSync(join(repository.home, "pass-report"))) return undefined;
        unreported++;
        return "cut";
      },
    );

  async function runKilling(kill: () => Promise<void>) {
    const id = await backlog.start();
    const points = {
      turns: () => agent.calls().length === 3,
      checks: () => waitingAt("checks").length === 3,
      report: () => unreported > 0 && repository.subjects().length === 1,
      recheck: () => waitingAt("recheck").length === 1,
    };
    for (const [point, isReached] of Object.entries(points)) {
      await expect.poll(isReached, { message: point }).toBe(true);
      await kill();
      agent.allow(`pass-${point}`);
    }
    expect((await project.ended(id)).status).toBe("completed");
    expect(repository.subjects().sort()).toEqual(KEYS.map((key) => `${key}: Title of ${key}`));
    expect((await backlog.commits()).map(({ git }) => git.commit)).toEqual(repository.lines("rev-list", "-3", "main"));
    expect([KEYS.map((key) => repository.read(`${key}.md`)), repository.leftovers()]).toEqual([KEYS, []]);
  }
  return { ...project, connect, runKilling };
}

test("kill -9 of the runner at each point, with git's locks left behind, gives one commit for each story", async () => {
  const { spawn, connect, runKilling, repository } = await threeAtOnce(world);
  const worktrees = join(repository.folder, ".git/worktrees");
  let proxy = await connect();
  let runner = spawn({}, proxy.url);
  await runKilling(async () => {
    await runner.end("SIGKILL");
    // A claim that was answered after the clock had moved would give the dead runner a whole new lease.
    await proxy.drain();
    for (const name of readdirSync(worktrees)) {
      for (const lock of ["index.lock", "HEAD.lock"]) {
        writeFileSync(join(worktrees, name, lock), "");
        utimesSync(join(worktrees, name, lock), 0, 0);
      }
    }
    await elapse(LEASE_SECONDS * 1000);
    proxy = await connect();
    runner = spawn({}, proxy.url);
  });
});

test("kill -9 of the server at each point gives one commit for each story, and no turn is taken twice", async () => {
  const { api, endpoint, killAndRestart } = await killable(() => "");
  const { spawn, connect, runKilling, agent } = await threeAtOnce({ api, deployment: endpoint });
  spawn({}, (await connect()).url);
  await runKilling(() => killAndRestart(() => {}));
  expect(agent.calls()).toHaveLength(3);
});
