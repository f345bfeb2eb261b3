import { mkdtemp, readFile, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { openDatabase } from "../../../lib/platform/local/database.ts";
import { pageQuery } from "../../../lib/platform/local/items.ts";
import { connect } from "../../../lib/platform/local/sqlite.ts";
import { tableOf } from "../../../lib/platform/table.ts";
import { INDEXES } from "../../../lib/store/layout.ts";
import { tableContract } from "../../platform/table.ts";
import { startDynalite } from "../../support/dynalite.ts";

const dynamodb = await startDynalite();
afterAll(dynamodb.close);

// `test/platform/contracts.test.ts` runs it on SQLite, and in the AWS lane on moto.
describe("DynamoDB's side, on dynalite", () => tableContract(() => tableOf(dynamodb.items)));

async function open(indexes = Object.values(INDEXES), given?: string) {
  const folder = given ?? (await mkdtemp(join(tmpdir(), "consort-test-")));
  const database = await openDatabase(folder, indexes);
  let closed: Promise<void>;
  const close = () => {
    closed ??= database.close();
    return closed;
  };
  onTestFinished(() => close().then(() => rm(folder, { recursive: true, force: true })));
  return { folder, table: tableOf(database.items), close };
}

async function all(items: AsyncIterable<unknown>) {
  const list = [];
  for await (const item of items) list.push(item);
  return list;
}

test("any query gives from SQLite what it gives from dynalite", async () => {
  const tables = [(await open()).table, tableOf(dynamodb.items)];
  const text = fc.string({ unit: fc.constantFrom("a", "b", "#", "é"), minLength: 1, maxLength: 3 });
  let round = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.uniqueArray(text, { minLength: 1 }),
      fc.record({
        prefix: fc.option(text, { nil: undefined }),
        descending: fc.boolean(),
        pageSize: fc.integer({ min: 1, max: 4 }),
      }),
      fc.boolean(),
      fc.option(fc.nat()),
      async (keys, shape, isIndexed, skipped) => {
        const partition = `random${round++}`;
        const items = keys.map((sk) => ({
          pk: partition,
          sk,
          kind: partition,
          created: [...sk].reverse().join(""),
          n: 1,
        }));
        await Promise.all(tables.flatMap((table) => items.map((item) => table.create(item))));
        const range = { ...shape, partition, ordering: isIndexed ? INDEXES.byKind : undefined };
        const found = await all(tables[1].query(range));
        const { n: _, kind, created, ...key } = found[skipped % found.length] ?? {};
        const after =
          skipped === null || found.length === 0 ? undefined : { ...key, ...(isIndexed && { kind, created }) };

        const [ours, theirs] = await Promise.all(tables.map((table) => all(table.query({ ...range, after }))));
        expect(ours).toEqual(theirs);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

test.each([undefined, ...Object.values(INDEXES)])(
  "a page by %j is sought in an index, and not sorted",
  async (ordering) => {
    const sqlite = connect(join((await open()).folder, "table.db"));
    const after = { pk: "a", sk: "b", created: "c" };
    const [sql, values] = pageQuery({ ordering, partition: "p", descending: true, after }, 10);

    const plan = sqlite.prepare(`EXPLAIN QUERY PLAN ${sql}`).all(values);

    expect(plan.map((step) => step.detail)).toEqual([expect.stringMatching(/^SEARCH .*=\? AND .*>\? AND .*<\?\)$/)]);
  },
);

test.each([
  ["nests more than 32 levels", Array.from({ length: 33 }).reduce((inner) => [inner], 1), /32 levels/],
  ["has a number too near to zero", 1e-131, /near to zero/],
  ["has more than 400 KB in fewer characters", "語".repeat(140_000), /400 KB/],
])("an item that %s is refused, as DynamoDB would", async (_, value, words) => {
  await expect((await open()).table.create({ pk: "a", sk: "1", value })).rejects.toThrow(words);
});

test("an index that a release adds finds the items that were there before it", async () => {
  const before = await open([]);
  await before.table.create({ pk: "a", sk: "1", kind: "run", created: "1" });
  await before.close();

  const { table } = await open(undefined, before.folder);

  expect(await table.first({ ordering: INDEXES.byKind, partition: "run" })).toMatchObject({ pk: "a" });
});

test("only its owner can read the table, and a deleted item's text is not left in its file", async () => {
  const { folder, table, close } = await open();
  await table.create({ pk: "a", sk: "1", text: "a customer's words ".repeat(1000) });
  for (const name of ["table.db", "table.db-wal"]) expect((await stat(join(folder, name))).mode & 0o077).toBe(0);
  await table.delete({ pk: "a", sk: "1" });
  await close();

  for (const name of ["table.db", "table.db-wal"]) {
    expect(await readFile(join(folder, name), "latin1").catch(() => "")).not.toContain("customer");
  }
});

test("a run of calls leaves room for other work between them", async () => {
  const { table } = await open();
  let hasRun = false;
  setImmediate().then(() => (hasRun = true));

  await table.get({ pk: "a", sk: "1" });

  expect(hasRun).toBe(true);
});

test("a closed table refuses a call, and a newer release's is not opened", async () => {
  const { folder, table, close } = await open();
  await close();
  await expect(table.first({ partition: "a" })).rejects.toThrow("The table is closed");

  connect(join(folder, "table.db")).exec("PRAGMA user_version = 2");
  await expect(openDatabase(folder, [])).rejects.toThrow("newer Consort");
});
