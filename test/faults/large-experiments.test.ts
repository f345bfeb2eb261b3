import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { createClient, unwrap } from "../../lib/clients/client/index.ts";
import type { BackendOptions } from "../../lib/hosts/local/backend.ts";
import { changeResult, listResults } from "../../lib/store/results.ts";
import { apiOf } from "../support/api.ts";
import { type LocalDeployment, startLocalDeployment } from "../support/deployment.ts";
import { startFakeProvider } from "../support/fake-provider/index.ts";
import { latch } from "../support/latch.ts";
import { chain } from "../support/protocols.ts";
import { onceReady, storeReleasedResults } from "../support/stored-results.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";
import { tableMeter } from "../support/table-meter.ts";
import { aroundEveryCall, crashAt, noteWrites } from "./writes.ts";

vi.mock("../../lib/experiment/results/limits.ts", () => ({
  IN_REQUEST: { results: 20, sweeps: 3, batches: 2, measuringMs: 5000, waitSeconds: 0.3 },
}));

const PATH = "/v1/experiments/big";
const DESIGN = { protocol: "big", factors: TONE, metrics: { Yes: { matches: "^yes" } } };

let deployment: LocalDeployment | undefined;
const api = apiOf(() => deployment);
const { start, wait } = sweepsOf(api);
const send = (method: string, path = "", body?: object) => onceReady(() => api.send(method, PATH + path, body));
const results = async (query = "") => (await send("GET", `/results?limit=1000${query}`)).body.items;
const sweep = async (options: object) => wait((await send("POST", "/sweeps", options)).body.id);
const values = async (metric = "Yes") => (await results()).map(({ metrics }) => metrics[metric]);
const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

afterEach(async () => {
  await deployment?.close();
  deployment = undefined;
});

async function newFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "consort-test-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

async function boot(folder: string, options: Partial<BackendOptions> = {}) {
  await deployment?.close();
  deployment = await startLocalDeployment({ folder, ...options });
}

/** An experiment with this many results of the first release, three in four of which say yes. */
async function open(count: number, options: Partial<BackendOptions> = {}) {
  const [folder, fake] = await Promise.all([newFolder(), startFakeProvider(() => "yes")]);
  await boot(folder, options);
  await api.ok("PUT", "/v1/connections/fake", fake.connection());
  await api.publish({ ...chain(["a"]), name: "big" });
  await api.ok("PUT", PATH, { ...DESIGN, replicates: count / 2 });
  await storeReleasedResults(deployment.platform, "big", count / 2);
  return { folder, fake };
}

async function leftovers() {
  const items = [];
  for (const partition of ["experiment#big", "experiments"]) {
    for await (const { sk } of deployment.platform.table.query({ partition })) items.push(sk);
  }
  return [...items, ...(await deployment.objects("experiments/")).keys()];
}

test("no request's cost grows with the results, and none reads an answer once they are scored", async () => {
  const { options, measure } = tableMeter();
  await open(2000, options);
  const first = await measure(() => api.send("GET", `${PATH}/analysis`));
  expect([first.calls < 40, first.answers]).toEqual([true, 21]);
  expect((await send("GET", "/analysis")).body.cells.map(({ n, mean }) => [n, mean])).toEqual([
    [1000, 0.5],
    [1000, 1],
  ]);

  const stale = { ...DESIGN, factors: { tone: { ...TONE.tone, levels: ["calm", "soft"] } }, replicates: 1000 };
  const requests: [string, string, object?][] = [
    ["GET", ""],
    ["GET", "/analysis"],
    ["GET", "/results?sweep=swp_none"],
    ["PUT", "", stale],
    ["GET", "/results?limit=1000"],
    ["POST", "/sweeps", { maxRuns: 1 }],
  ];
  const costs = [];
  for (const [method, path, body] of requests) costs.push(await measure(() => api.ok(method, PATH + path, body)));
  expect(costs.filter(({ calls, answers }) => calls > 30 || answers > 0)).toEqual([]);
  expect([costs[2].reply, costs[4].reply.items.length]).toEqual([{ items: [], nextCursor: null }, 1000]);

  await wait(costs[5].reply.id);
  expect((await measure(() => api.ok("DELETE", PATH))).calls).toBeLessThan(40);
  expect([(await api.send("GET", PATH)).status, await api.list("/v1/experiments")]).toEqual([404, []]);
  await expect.poll(leftovers, { timeout: 30_000 }).toEqual([]);
});

test("while results are scored the API says when to ask again, changes nothing, and the client waits", async () => {
  const held = latch();
  await open(40, { intercept: (invoke) => (task, payload) => held.opened.then(() => invoke(task, payload)) });
  const edit = await api.send("PUT", PATH, { ...DESIGN, replicates: 99 });
  expect([edit.status, edit.headers.get("retry-after")]).toEqual([503, "1"]);

  const statuses = [];
  const watched = async (request: Request) => {
    const response = await fetch(request);
    statuses.push(response.status);
    held.open();
    return response;
  };
  const client = createClient({ ...deployment, fetch: watched });
  const design = await unwrap(client.GET("/v1/experiments/{name}", { params: { path: { name: "big" } } }));
  expect([statuses[0], design.replicates, design.pending]).toEqual([503, 20, 0]);
});

test("a snapshot misses nothing that sweeps write after it, whichever release runs them", async () => {
  const { fake } = await open(40);
  expect(sum(await values())).toBe(30);

  // Fewer changes than a request reads, then more, and then more sweeps than it follows.
  for (const [addReplicates, sweeps, total] of [
    [2, 1, 34],
    [11, 1, 56],
    [1, 4, 64],
  ]) {
    for (let count = 0; count < sweeps; count++) await sweep({ addReplicates });
    for await (const result of listResults(deployment.platform, "big")) {
      if (result.measured) await changeResult(deployment.platform, "big", result, ({ measured: _, ...rest }) => rest);
    }
    expect(sum(await values())).toBe(total);
  }

  fake.respond = () => ({ error: { status: 400 } });
  await sweep({ addReplicates: 1 });
  await send("PUT", "", { ...DESIGN, replicates: 38, metrics: { Yes: { matches: "^y" } } });
  expect((await results()).filter(({ status }) => status === "failed")).toHaveLength(2);
  fake.respond = () => "yes";
  await sweep({});
  expect(sum(await values())).toBe(66);
});

test("a result whose job was in flight when the snapshot was taken is seen, with its judge's score", async () => {
  const { fake } = await open(40);
  const [asked, answer] = [latch(), latch()];
  fake.respond = async ({ model }) => {
    if (model !== "judge") return "yes";
    asked.open();
    await answer.opened;
    return '{"score": 4}';
  };
  const metrics = { ...DESIGN.metrics, Clear: { judge: { model: "fake/judge", rubric: "Clear?" } } };
  await send("PUT", "", { ...DESIGN, metrics, replicates: 20 });
  const { id } = await start("big", { maxRuns: 2 });
  await asked.opened;
  await send("PUT", "", { ...DESIGN, replicates: 20, metrics: { ...metrics, No: { matches: "^no" } } });
  expect([sum(await values("No")), sum(await values("Clear"))]).toEqual([10, 0]);
  answer.open();
  await wait(id);
  expect(sum(await values("Clear"))).toBe(8);
});

test("results from elsewhere are seen before and after a snapshot takes them in", async () => {
  await open(40);
  for (let added = 1; added <= 5; added++) {
    await send("POST", "/results", {
      results: [{ levels: { tone: "calm" }, replicate: 20 + added, metrics: { Yes: 1 } }],
    });
    expect(sum(await values())).toBe(30 + added);
  }
});

test("a script that never ends doesn't hold up the edit that corrects it", async () => {
  await open(400);
  const withCode = (body: string) => ({ ...DESIGN, metrics: { Yes: { code: `function main({ text }) { ${body} }` } } });
  await send("PUT", "", withCode("for (;;);"));
  expect((await api.send("GET", `${PATH}/results`)).status).toBe(503);
  expect((await api.send("PUT", PATH, withCode("return text[0] === 'y'"))).status).toBe(200);
  expect(sum(await values())).toBe(300);
});

test("a task that is delivered twice at once gives the same values, and leaves one snapshot", async () => {
  const twice = (invoke) => async (task, payload) =>
    (await Promise.all([invoke(task, payload), invoke(task, payload)]))[0];
  await open(40, { intercept: twice });
  expect(sum(await values())).toBe(30);
  await expect.poll(() => deployment.backend.isBusy()).toBe(false);
  expect((await leftovers()).filter((key) => key.endsWith(".gz"))).toHaveLength(1);
});

/** Crashes `work` before and after each of its writes, each time in a copy of the folder, and then calls `check`. */
async function atEachCrashPoint(folder: string, work: () => Promise<unknown>, check: () => Promise<void>) {
  async function bootCopy(options: Partial<BackendOptions>) {
    const copy = await newFolder();
    await deployment.close();
    deployment = undefined;
    await cp(folder, copy, { recursive: true, filter: (path) => !/-(wal|shm)$/.test(path) });
    await boot(copy, options);
    return copy;
  }
  const points: string[] = [];
  const instrument = aroundEveryCall(noteWrites(points));
  await bootCopy({ instrument });
  points.length = 0;
  await work();
  await expect.poll(() => deployment.backend.isBusy()).toBe(false);
  const surveyed = [...points];
  expect(surveyed.length).toBeGreaterThan(4);
  let crashes = 0;
  for (const point of surveyed) {
    for (const moment of ["before", "after"]) {
      const { state, instrument } = crashAt(point, moment);
      const copy = await bootCopy({ instrument });
      await work();
      await expect.poll(async () => state.dead || !(await deployment.backend.isBusy())).toBe(true);
      crashes += Number(state.dead);
      await boot(copy);
      await check();
    }
  }
  expect(crashes).toBeGreaterThan(8);
}

test("a crash at any write of a rescoring shows no old value, and the next request completes it", async () => {
  const { folder } = await open(40);
  await values();
  await send("PUT", "", { ...DESIGN, metrics: { Yes: { matches: "^no" } } });
  await atEachCrashPoint(
    folder,
    () => api.send("GET", `${PATH}/results`),
    async () => expect(sum(await values())).toBe(10),
  );
});

test("a crash at any write of a deletion leaves the experiment whole or hidden, and housekeeping finishes it", async () => {
  const { folder } = await open(40);
  await sweep({ addReplicates: 1 });
  await atEachCrashPoint(
    folder,
    () => api.send("DELETE", PATH),
    async () => {
      const { status, body } = await send("GET", "/results");
      if (status !== 404) return expect(body.items).toHaveLength(42);
      await deployment.runHousekeeping();
      await expect.poll(async () => (await leftovers()).filter((key) => key !== "upkeep")).toEqual([]);
      await send("PUT", "", DESIGN);
      expect(await results("&stale=true")).toEqual([]);
    },
  );
});

test("an experiment that is put while its namesake is being deleted waits, and starts empty", async () => {
  const held = latch();
  await open(40, { intercept: (invoke) => (task, payload) => held.opened.then(() => invoke(task, payload)) });
  await api.ok("DELETE", PATH);
  expect([(await api.send("DELETE", PATH)).status, (await api.send("PUT", PATH, DESIGN)).status]).toEqual([404, 503]);
  held.open();
  expect((await send("PUT", "", DESIGN)).body).toMatchObject({ pending: 2, stale: [] });
});
