import { beforeAll, expect, onTestFinished, test } from "vitest";
import { createRunRecord } from "../../lib/store/runs.ts";
import { aroundEveryCall } from "../faults/writes.ts";
import { apiOf } from "../support/api.ts";
import { startLocalDeployment } from "../support/deployment.ts";
import { runNumbered, storeAsReleased } from "../support/stored-runs.ts";
import { useWorld } from "../support/world.ts";
import { thaw } from "./thaw.ts";

const NEWER = 20_000;

let read = { entries: 0, runs: 0 };
const instrument = aroundEveryCall(async ({ name, input }, perform) => {
  const result = await perform();
  if (name.startsWith("Query") && input.ordering) read.entries += result.length;
  if (name.startsWith("BatchGetItem")) read.runs += input.Keys.length;
  return result;
});
const { api, deployment } = useWorld(() => startLocalDeployment({ instrument }));

const rare = runNumbered(0, { status: "paused", tags: [["customer", "x"]] });
const ofRareProtocol = runNumbered(1, { protocol: "rare" });

beforeAll(async () => {
  const { platform } = deployment();
  for (const run of [rare, ofRareProtocol]) await createRunRecord(platform, run);
  for (let n = 2; n < NEWER + 2; n++) await createRunRecord(platform, runNumbered(n, { tags: [["env", "prod"]] }));
}, 300_000);

async function firstPage(query: string) {
  read = { entries: 0, runs: 0 };
  const { items, nextCursor } = await api.get(`/v1/runs?${query}`);
  return { ids: items.map((run) => run.id), nextCursor, ...read };
}

test.each(["status=paused", "tag=customer:x"])(
  "a run behind 20,000 newer ones is on the first page of %s, which reads nothing else",
  async (query) => expect(await firstPage(query)).toEqual({ ids: [rare.id], nextCursor: null, entries: 1, runs: 1 }),
);

test.each(["status=failed", "tag=customer:y"])("%s matches nothing, and reads nothing", async (query) =>
  expect(await firstPage(query)).toEqual({ ids: [], nextCursor: null, entries: 0, runs: 0 }),
);

test.each([
  ["status=completed", 100],
  ["tag=env:prod&limit=7", 7],
  ["tag=env:prod&limit=250", 250],
])("a full page of %s reads one run more than it returns, to know that there is another", async (query, count) => {
  const { ids, entries, runs } = await firstPage(query);
  expect([ids.length, entries, runs]).toEqual([count, count + 1, count + 1]);
});

test.each([
  ["protocol=stored&status=paused", [rare.id]],
  ["protocol=rare&status=completed", [ofRareProtocol.id]],
  ["tag=env:prod&tag=customer:x", []],
])("%s reads the runs of its narrower filter", async (query, ids) =>
  expect(await firstPage(query)).toMatchObject({ ids, nextCursor: null, runs: 1 }),
);

test("a cursor of the first release, which is at the last run that it looked at, goes on in the index", async () => {
  const { createdAt, id } = runNumbered(NEWER - 2000);
  const cursor = Buffer.from(`${createdAt}#${id}`).toString("base64url");
  for (const query of ["status=paused", "tag=customer:x"]) {
    expect((await firstPage(`${query}&cursor=${cursor}`)).ids).toEqual([rare.id]);
  }
  expect((await firstPage(`tag=env:prod&limit=1&cursor=${cursor}`)).ids).toEqual([runNumbered(NEWER - 2001).id]);
});

test("every run of a released folder is found by its status and by each of its tags", async () => {
  const { api, close } = await thaw("test/fixtures/folder-1.tar.gz");
  onTestFinished(close);
  const runs = await api.list("/v1/runs");
  const filtersOf = (run) => [
    `status=${run.status}`,
    ...Object.entries(run.tags).map((tag) => `tag=${encodeURIComponent(tag.join(":"))}`),
  ];
  const filters = new Set<string>(runs.flatMap(filtersOf));
  expect([...filters]).toEqual(expect.arrayContaining(["status=paused", expect.stringMatching(/^tag=sweep/)]));

  for (const filter of filters) {
    expect(await api.list(`/v1/runs?limit=2&${filter}`), filter).toEqual(
      runs.filter((run) => filtersOf(run).includes(filter)),
    );
  }
});

test("a folder's tags are indexed when it is opened, even by a command that keeps no house", async () => {
  const first = await startLocalDeployment();
  onTestFinished(first.close);
  const { table } = first.platform;
  for (let n = 0; n < 60; n++) await storeAsReleased(table, runNumbered(n, { tags: [["n", String(n)]] }));
  await table.deletePartition("indexes");
  await first.backend.close();

  const second = await startLocalDeployment({ folder: first.folder, instrument });
  read = { entries: 0, runs: 0 };
  const found = await apiOf(() => second)
    .list("/v1/runs?tag=n:3")
    .finally(second.close);
  expect([found.map((run) => run.id), read.runs]).toEqual([[runNumbered(3).id], 1]);
});
