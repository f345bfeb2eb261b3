import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Items } from "../../lib/platform/items.ts";
import { openDatabase } from "../../lib/platform/local/database.ts";
import { tableOf } from "../../lib/platform/table.ts";
import { INDEXES } from "../../lib/store/layout.ts";
import { ALL_RUNS, runPosition } from "../../lib/store/run-lists.ts";
import { areTagsIndexed, backfillTags, listOfTag } from "../../lib/store/run-tags.ts";
import {
  changeRunRecord,
  createRunRecord,
  deleteRunRecords,
  getRunRecord,
  listRunCandidates,
  listRunRecords,
} from "../../lib/store/runs.ts";
import { dynaliteForTest } from "../support/dynalite.ts";
import { runNumbered, storeAsReleased } from "../support/stored-runs.ts";

async function sqliteForTest() {
  const folder = await mkdtemp(join(tmpdir(), "consort-test-"));
  const database = await openDatabase(folder, Object.values(INDEXES));
  onTestFinished(() => database.close().then(() => rm(folder, { recursive: true, force: true })));
  return database;
}

const storageOf = (items: Items) => ({ table: tableOf(items), blobs: { deleteFolder: async () => {} } });

/** Storage whose process dies once it has made this many puts. */
function dyingAfter(puts: number, items: Items) {
  let left = puts;
  return storageOf({
    ...items,
    put: (...input) => (left-- > 0 ? items.put(...input) : Promise.reject(new Error("Died"))),
  });
}

const always = () => true;
const tagged = (n: number, ...tags: string[]) => runNumbered(n, { tags: tags.map((tag) => tag.split(":")) });
const range = (count: number) => Array.from({ length: count }, (_, n) => n);

async function numbersIn(runs: AsyncIterable<{ id: string }>) {
  const numbers: number[] = [];
  for await (const { id } of runs) numbers.push(Number.parseInt(id.slice(4), 16));
  return numbers;
}

describe.each([
  ["SQLite", sqliteForTest],
  ["DynamoDB, on dynalite", dynaliteForTest],
])("on %s", (_, open) => {
  async function opened({ isIndexed = true } = {}) {
    const { items } = await open();
    const storage = storageOf(items);
    if (isIndexed) await backfillTags(storage.table, always);
    const found = (listing) => numbersIn(listRunRecords(storage, { pageSize: 10, ...listing }));
    const examined = (listing) => numbersIn(listRunCandidates(storage, { pageSize: 10, ...listing }));
    return { items, storage, table: storage.table, found, examined };
  }

  test("any filter, from any position and in either direction, gives what a look at every run would", async () => {
    const { storage, found } = await opened();
    const facts = {
      protocol: fc.constantFrom("p", "p", "p", "q"),
      status: fc.constantFrom("completed", "completed", "paused", "failed"),
      tags: fc.subarray(["a:1", "b:2", "c:3"]),
    };
    const runs = fc.sample(fc.record(facts), { seed: 1, numRuns: 40 });
    for (const [n, { tags, ...fields }] of runs.entries())
      await createRunRecord(storage, { ...tagged(n, ...tags), ...fields });

    const walk = { from: fc.nat(39), oldestFirst: fc.boolean(), pageSize: fc.integer({ min: 1, max: 6 }) };
    const listings = fc.record({ ...facts, ...walk }, { requiredKeys: ["pageSize"] });
    await fc.assert(
      fc.asyncProperty(listings, async ({ from, ...listing }) => {
        const order = listing.oldestFirst ? range(40) : range(40).reverse();
        const expected = order.slice(order.indexOf(from) + 1).filter((n) => {
          const { protocol, status, tags } = { ...runs[n], ...listing };
          return (
            protocol === runs[n].protocol &&
            status === runs[n].status &&
            tags.every((tag) => runs[n].tags.includes(tag))
          );
        });
        const after = from === undefined ? undefined : runPosition(runNumbered(from));
        expect(await found({ ...listing, after })).toEqual(expected);
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  test("a sweep of the same status is no run, and ends no list", async () => {
    const { storage, table, found } = await opened();
    await createRunRecord(storage, runNumbered(0));
    for (const id of ["a", "b"])
      await table.create({ pk: `sweep#${id}`, sk: "sweep", status: "completed", created: `2026#${id}` });
    expect(await found({ status: "completed", pageSize: 1 })).toEqual([0]);
  });

  test("a change of status and tag moves a run from list to list, and back", async () => {
    const { storage, found } = await opened();
    await createRunRecord(storage, tagged(0, "sweep:a"));
    const lists = () =>
      Promise.all(
        [{ tags: ["sweep:a"] }, { tags: ["sweep:b"] }, { status: "completed" }, { status: "pending" }].map(found),
      );

    await changeRunRecord(storage, runNumbered(0).id, () => ({ ...tagged(0, "sweep:b"), status: "pending" }));
    expect(await lists()).toEqual([[], [0], [], [0]]);
    await changeRunRecord(storage, runNumbered(0).id, () => tagged(0, "sweep:a"));
    expect(await lists()).toEqual([[0], [], [0], []]);
  });

  test("wherever a create or a change dies, a run is listed under exactly the tags that its record has", async () => {
    const { items, storage, found } = await opened();
    // The create makes three puts, and the change two.
    for (const n of range(6)) {
      const dying = dyingAfter(n, items);
      const [first, second] = [tagged(n, `a:${n}`, `b:${n}`), tagged(n, `a:${n}`, `c:${n}`)];
      const outcome = await createRunRecord(dying, first)
        .then(() => changeRunRecord(dying, first.id, () => second))
        .then(
          () => "Lived",
          ({ message }) => message,
        );
      expect(outcome).toBe(n < 5 ? "Died" : "Lived");

      const own = (await getRunRecord(storage, first.id))?.tags.map(([name]) => name) ?? [];
      for (const name of ["a", "b", "c"])
        expect(await found({ tags: [`${name}:${n}`] })).toEqual(own.includes(name) ? [n] : []);
    }
  });

  test("a create that loses its id to another leaves that run listed once, in its own place", async () => {
    const { storage, found } = await opened();
    for (const n of [0, 1]) await createRunRecord(storage, tagged(n, "a:1"));
    expect(await createRunRecord(storage, { ...tagged(2, "a:1", "b:2"), id: runNumbered(0).id })).toBe(false);
    expect([await found({ tags: ["a:1"] }), await found({ tags: ["b:2"] })]).toEqual([[1, 0], []]);
  });

  test("a deleted run leaves no entry, even of a tag that it had lost", async () => {
    const { storage, table } = await opened();
    const { id } = runNumbered(0);
    await createRunRecord(storage, tagged(0, "a:1"));
    await changeRunRecord(storage, id, () => tagged(0, "a:2"));
    await deleteRunRecords(storage, id);
    expect(await Promise.all(["a:1", "a:2"].map((tag) => table.first(listOfTag(tag))))).toEqual([undefined, undefined]);
  });

  test("a backfill that keeps dying gets to the end, and every answer on the way is whole", async () => {
    const { items, table, found, examined } = await opened({ isIndexed: false });
    for (const n of range(60)) await storeAsReleased(table, tagged(n, `third:${n % 3}`));
    const expected = range(20).map((n) => 57 - 3 * n);

    let deaths = 0;
    while (!(await areTagsIndexed(table))) {
      expect(await found({ tags: ["third:0"] })).toEqual(expected);
      await backfillTags(dyingAfter(9, items).table, always).catch(() => deaths++);
    }
    expect(deaths).toBeGreaterThan(5);
    expect(await examined({ tags: ["third:0"] })).toEqual(expected);
  });

  test("a backfill that runs out of time goes on from where it was, and a tag that is new needs none", async () => {
    const { storage, table, examined } = await opened({ isIndexed: false });
    for (const n of range(60)) await storeAsReleased(table, tagged(n, "a:1"));
    await createRunRecord(storage, tagged(60, "new:1"));
    expect(await examined({ tags: ["new:1"], areTagsNew: true })).toEqual([60]);

    const progress = [];
    for (const _ of range(3)) {
      await backfillTags(table, vi.fn().mockReturnValueOnce(true));
      progress.push(await areTagsIndexed(table));
    }
    expect(progress).toEqual([false, false, true]);
  });

  test("a run that is deleted under the backfill is left no entry", async () => {
    const { items, storage, table } = await opened({ isIndexed: false });
    await storeAsReleased(table, tagged(0, "a:1"));
    const put = (...input) => deleteRunRecords(storage, runNumbered(0).id).then(() => items.put(...input));
    await backfillTags(tableOf({ ...items, put: vi.fn(items.put).mockImplementationOnce(put) }), always);
    expect(await table.first(listOfTag("a:1"))).toBeUndefined();
  });

  test("runs that the earlier release stores after the backfill are indexed too, even one that lands out of order", async () => {
    const { table, found } = await opened({ isIndexed: false });
    onTestFinished(() => void vi.useRealTimers());
    const passAt = (second: number) => {
      vi.setSystemTime(runNumbered(second).createdAt);
      return backfillTags(table, always);
    };
    await storeAsReleased(table, tagged(1, "a:1"));
    await passAt(2);
    await passAt(3);
    for (const n of [0, 4]) await storeAsReleased(table, tagged(n, "a:1"));
    await passAt(180);
    expect(await found({ tags: ["a:1"] })).toEqual([4, 1, 0]);
  });
});

test.each([
  "The table does not have the specified index: byStatus",
  "Cannot read from backfilling global secondary index: byStatus",
])("while DynamoDB says %j, a status is found among all runs", async (message) => {
  const { client, items } = await dynaliteForTest();
  const storage = storageOf(items);
  for (const n of range(3))
    await storeAsReleased(storage.table, runNumbered(n, { status: n ? "completed" : "paused" }));
  let refusal = message;
  client.middlewareStack.add(
    (next) => (args) =>
      [undefined, ALL_RUNS.ordering.index].includes(args.input.IndexName)
        ? next(args)
        : Promise.reject(Object.assign(new Error(refusal), { name: "ValidationException" })),
    { step: "initialize" },
  );
  const paused = () => numbersIn(listRunRecords(storage, { status: "paused", pageSize: 1 }));

  expect(await paused()).toEqual([0]);
  refusal = "Something else is wrong";
  await expect(paused()).rejects.toThrow(refusal);
});
