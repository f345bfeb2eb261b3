import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sqliteItems } from "../../../lib/platform/local/items.ts";
import { connect, deleteExpired, openSqlite } from "../../../lib/platform/local/sqlite.ts";

/** `committed` reads through a connection of its own, which sees only what a crash would leave. */
async function open() {
  const folder = await mkdtemp(join(tmpdir(), "consort-test-"));
  const path = join(folder, "table.db");
  const [sqlite, other] = [openSqlite(path, []), connect(path)];
  onTestFinished(async () => {
    for (const connection of [sqlite, other]) connection.close();
    await rm(folder, { recursive: true });
  });
  const committed = () => other.prepare("SELECT pk FROM items ORDER BY pk").pluck().all();
  const announced = [];
  const items = sqliteItems(sqlite, [], (partition) => announced.push([partition, committed().includes(partition)]));
  const create = (pk: string, more = {}) => items.put({ pk, sk: "1", ...more }, "absent");
  return { sqlite, other, items, create, committed, announced };
}

const outcomesOf = async (writes: Promise<boolean>[]) =>
  (await Promise.allSettled(writes)).map(({ value, reason }) => value ?? reason.message);

test("writes that wait together are made in order, and answered and announced once they are committed", async () => {
  const { items, create, committed, announced } = await open();

  const results = await Promise.all([
    create("a", { by: "first" }).then((isMade) => [isMade, committed()]),
    create("a", { by: "second" }),
    items.get({ pk: "a", sk: "1" }).then(({ by }) => by),
    create("b"),
  ]);

  expect(results).toEqual([[true, ["a", "b"]], false, "first", true]);
  expect(announced).toEqual([
    ["a", true],
    ["b", true],
  ]);
});

test("they share one commit", async () => {
  const { sqlite, create } = await open();
  sqlite.exec("PRAGMA wal_checkpoint(TRUNCATE)");

  await Promise.all(Array.from({ length: 20 }, (_, index) => create(`item ${index}`)));

  // Each commit would log a page of the table and a page of its key.
  expect(sqlite.prepare("PRAGMA wal_checkpoint").get().log).toBe(2);
});

test("a write that is refused fails no other, and none is made twice", async () => {
  const { items, create, committed } = await open();
  const key = { pk: "count", sk: "1" };

  const writes = [items.update(key, { when: {}, add: ["n", 1] }), create("a", { tiny: 1e-131 }), create("b")];

  expect(await outcomesOf(writes)).toEqual([true, expect.stringMatching(/near to zero/), true]);
  expect([committed(), (await items.get(key)).n]).toEqual([["b", "count"], 1]);
});

test("on a full disk each write that fits is kept, and only those are announced", async () => {
  const { sqlite, create, committed, announced } = await open();
  sqlite.exec("PRAGMA max_page_count = 10");

  const writes = [create("a"), create("large", { text: "x".repeat(100_000) }), create("b")];

  expect(await outcomesOf(writes)).toEqual([true, expect.stringMatching(/full/), true]);
  expect(committed()).toEqual(["a", "b"]);
  expect(announced.map(([partition]) => partition)).toEqual(["a", "b"]);
});

test.each([
  ["a creation", ({ create }) => create("refused")],
  ["a deletion", ({ items }) => items.delete({ pk: "refused", sk: "1" })],
  ["an expiry", async ({ sqlite }) => deleteExpired(sqlite, Date.now())],
])("after %s found the file locked by another program, the next write is committed", async (_, write) => {
  const table = await open();
  table.sqlite.exec("PRAGMA busy_timeout = 0");
  table.other.exec("BEGIN IMMEDIATE");
  await expect(write(table)).rejects.toThrow("locked");
  table.other.exec("ROLLBACK");

  await table.items.put({ pk: "next", sk: "1" });

  expect(table.committed()).toEqual(["next"]);
});
