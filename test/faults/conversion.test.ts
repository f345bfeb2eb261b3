import { mkdir, mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import { extract } from "tar";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { openDatabase } from "../../lib/platform/local/database.ts";
import { INDEXES } from "../../lib/store/layout.ts";
import { startLocalDeployment } from "../support/deployment.ts";
import { scanFolder } from "../support/sqlite.ts";

/** Called before each step that changes a file, and on each database as it is opened. */
const hooks = vi.hoisted(() => ({ step: () => {}, opened: (_sqlite) => {} }));

vi.mock("node:fs/promises", async (original) => {
  const fs = await original();
  const hooked =
    (name: string) =>
    async (...args) => {
      hooks.step();
      return fs[name](...args);
    };
  return { ...fs, ...Object.fromEntries(["rename", "rm", "mkdir"].map((name) => [name, hooked(name)])) };
});

vi.mock("libsql", async (original) => {
  const { default: Database } = await original();
  return {
    default: class extends Database {
      constructor(path: string) {
        super(path);
        hooks.opened(this);
      }
    },
  };
});

const calm = () => void Object.assign(hooks, { step() {}, opened() {} });
beforeEach(calm);

const keyOf = ({ pk, sk }) => `${pk.S} ${sk.S}`;
const byKey = (items) => new Map(items.map((item) => [keyOf(item), item]));

async function levelItems(folder: string) {
  const level = new ClassicLevel(join(folder, "table"));
  const entries = await level
    .iterator()
    .all()
    .finally(() => level.close());
  return byKey(entries.filter(([key]) => key.startsWith("item-")).map(([, value]) => JSON.parse(value)));
}

async function releasedFolder() {
  const folder = await mkdtemp(join(tmpdir(), "consort-test-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  await extract({ file: "test/fixtures/folder-1.tar.gz", cwd: folder });
  return { folder, items: await levelItems(folder) };
}

const openAndClose = async (folder: string) => (await openDatabase(folder, Object.values(INDEXES))).close();

async function expectConverted(folder: string, items: Map<string, unknown>) {
  expect(items.size).toBeGreaterThan(100);
  expect(byKey(scanFolder(folder))).toEqual(items);
  expect((await readdir(folder)).filter((name) => name.endsWith(".old"))).toEqual([]);
  expect(await readFile(join(folder, "table"), "utf8")).toContain("table.db");
}

test("a released folder is converted whole, whichever step a first try dies at", async () => {
  let deaths = 0;
  for (let died = true; died; deaths++) {
    const { folder, items } = await releasedFolder();
    let steps = 0;
    died = false;
    hooks.step = () => {
      died ||= steps++ === deaths;
      if (died) throw new Error("Dead");
    };
    await openAndClose(folder).catch(() => {});
    calm();

    await openAndClose(folder);
    await expectConverted(folder, items);
  }
  expect(deaths).toBeGreaterThan(4);
});

test("what an earlier release writes after a first try has died is converted too", async () => {
  const { folder, items } = await releasedFolder();
  hooks.step = () => {
    throw new Error("Dead, with the copy made");
  };
  await expect(openAndClose(folder)).rejects.toThrow("Dead");
  calm();
  const level = new ClassicLevel(join(folder, "table"));
  const [revoked] = await level.keys({ gt: "item-", limit: 1 }).all();
  await level.del(revoked).finally(() => level.close());
  const left = await levelItems(folder);

  await openAndClose(folder);

  expect(left.size).toBe(items.size - 1);
  await expectConverted(folder, left);
});

test("a disk that fills during the conversion is named, and leaves the released table as it was", async () => {
  const { folder, items } = await releasedFolder();
  hooks.opened = (sqlite) => sqlite.exec("PRAGMA max_page_count = 12");
  await expect(startLocalDeployment({ folder })).rejects.toThrow("The disk that holds the data folder is full");
  calm();

  expect(await levelItems(folder)).toEqual(items);
  await openAndClose(folder);
  await expectConverted(folder, items);
});

test("a copy that differs from the released table is not taken for it", async () => {
  const { folder, items } = await releasedFolder();
  hooks.opened = (sqlite) => {
    const exec = sqlite.exec.bind(sqlite);
    sqlite.exec = (sql: string) => exec(sql === "COMMIT" ? "DELETE FROM items WHERE pk = 'keys'; COMMIT" : sql);
  };

  await expect(openAndClose(folder)).rejects.toThrow("differs in the copy");
  expect(await levelItems(folder)).toEqual(items);
});

test("an earlier release can't start an empty table in a converted folder", async () => {
  const { folder } = await releasedFolder();
  await openAndClose(folder);

  await expect(new ClassicLevel(join(folder, "table")).open()).rejects.toThrow();
});

test("a folder with two tables is refused, and neither is touched", async () => {
  const { folder, items } = await releasedFolder();
  await mkdir(join(folder, "table.old"));

  await expect(openAndClose(folder)).rejects.toThrow(/Both .* hold a table/);
  expect(await levelItems(folder)).toEqual(items);
});
