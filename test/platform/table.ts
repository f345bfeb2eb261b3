import { expect, test } from "vitest";
import type { Item, Range, Table } from "../../lib/platform/table.ts";
import { INDEXES } from "../../lib/store/layout.ts";

export function tableContract(table: () => Table) {
  async function query(range: Range) {
    const items = [];
    for await (const item of table().query(range)) items.push(item);
    return items;
  }
  const sortKeys = async (range: Range) => (await query(range)).map((item) => item.sk);
  const fill = (pk: string, sks: string[], fields: Item = {}) =>
    Promise.all(sks.map((sk) => table().create({ pk, sk, ...fields })));

  test("an item comes back with its values, less those that are undefined", async () => {
    const key = { pk: "values", sk: "1" };
    const values = { text: "語🙂", empty: "", count: 0.25, no: false, none: null, list: [1, { a: "b" }] };
    await table().create({ ...key, ...values, absent: undefined });
    expect(await table().get(key)).toStrictEqual({ ...key, ...values });
  });

  test("of several creates of one key exactly one wins, and its item stands", async () => {
    const key = { pk: "race", sk: "1" };
    const won = await Promise.all([0, 1, 2, 3].map((writer) => table().create({ ...key, writer })));
    expect(won.filter(Boolean)).toHaveLength(1);
    expect(await table().get(key)).toMatchObject({ writer: won.indexOf(true) });
  });

  test.each(["absent", "created"])("changes made at once to an item that was %s all count", async (sk) => {
    const key = { pk: "counter", sk };
    if (sk === "created") await table().create({ ...key, count: 0 });
    const increment = () => table().change(key, (item) => ({ count: (item?.count ?? 0) + 1 }));
    await Promise.all(Array.from({ length: 8 }, increment));
    expect(await table().get(key)).toMatchObject({ count: 8 });
  });

  test("a change never brings back an item that was deleted under it", async () => {
    const key = { pk: "revived", sk: "1" };
    await table().create(key);
    await table().change(key, async (item) => {
      await table().delete(key);
      return item;
    });
    expect(await table().get(key)).toBeUndefined();
  });

  test("getMany answers in the order asked, with gaps, past the size of one batch", async () => {
    await fill("many", ["7", "100", "149"]);
    const items = await table().getMany(Array.from({ length: 150 }, (_, sk) => ({ pk: "many", sk: String(sk) })));
    expect(items.flatMap((item, index) => (item ? [[index, item.sk]] : []))).toEqual([
      [7, "7"],
      [100, "100"],
      [149, "149"],
    ]);
    expect(await table().getMany([])).toEqual([]);
  });

  test("a query keeps to its prefix and direction, and goes on after a given key, page after page", async () => {
    await fill("range", ["a#1", "a#2", "a#3", "ab#1", "b#1"]);
    const range = { partition: "range", prefix: "a#", pageSize: 1 };
    expect(await sortKeys(range)).toEqual(["a#1", "a#2", "a#3"]);
    expect(await sortKeys({ ...range, after: { pk: "range", sk: "a#1" } })).toEqual(["a#2", "a#3"]);
    expect(await sortKeys({ ...range, descending: true })).toEqual(["a#3", "a#2", "a#1"]);
    expect(await table().first({ ...range, prefix: "c" })).toBeUndefined();
  });

  test("a query goes on past a page of 1 MB", async () => {
    await fill("large", ["1", "2", "3", "4", "5"], { text: "x".repeat(300_000) });
    expect(await sortKeys({ partition: "large" })).toEqual(["1", "2", "3", "4", "5"]);
  });

  test("a query gives only the attributes asked for, even one that DynamoDB reserves", async () => {
    await fill("projected", ["1"], { status: "ok", text: "left out" });
    expect(await query({ partition: "projected", attributes: ["sk", "status"] })).toEqual([{ sk: "1", status: "ok" }]);
  });

  test("an index gives the keys alone, in its own order, of the items that have its attributes", async () => {
    await fill("indexed", ["a"], { kind: "contract", created: "2", text: "left out" });
    await fill("indexed", ["b"], { kind: "contract", created: "1" });
    await fill("indexed", ["c"], { created: "0" });
    await expect
      .poll(() => query({ ordering: INDEXES.byKind, partition: "contract", pageSize: 1 }))
      .toEqual([
        { pk: "indexed", sk: "b", kind: "contract", created: "1" },
        { pk: "indexed", sk: "a", kind: "contract", created: "2" },
      ]);
  });

  test("deleting a partition takes more than one batch of items, and spares the one that it is told to", async () => {
    await fill("doomed", [...Array.from({ length: 30 }, (_, index) => `page#${index}`), "run"]);
    await table().deletePartition("doomed", { pk: "doomed", sk: "run" });
    expect(await sortKeys({ partition: "doomed" })).toEqual(["run"]);
  });

  test("an index pages on through items that share its sort key, in both directions, and follows a change", async () => {
    await fill("tied", ["a", "b", "c"], { kind: "tie", created: "1" });
    await fill("tied", ["d"], { kind: "tie", created: "2" });
    const range = { ordering: INDEXES.byKind, partition: "tie", pageSize: 1 };
    await expect.poll(async () => (await sortKeys(range)).toSorted()).toEqual(["a", "b", "c", "d"]);
    const [newest, ...others] = await sortKeys({ ...range, descending: true });
    expect([newest, others.toSorted()]).toEqual(["d", ["a", "b", "c"]]);

    await table().change({ pk: "tied", sk: "b" }, (item) => ({ ...item, kind: undefined }));
    await expect.poll(async () => (await sortKeys(range)).toSorted()).toEqual(["a", "c", "d"]);
  });

  test("the index of status leaves out an item without a time, and moves one whose status changes", async () => {
    await fill("statuses", ["run"], { status: "before", created: "1" });
    await fill("statuses", ["page"], { status: "before" });
    const having = (partition: string) => sortKeys({ ordering: INDEXES.byStatus, partition });
    await expect.poll(() => having("before")).toEqual(["run"]);

    await table().change({ pk: "statuses", sk: "run" }, (item) => ({ ...item, status: "after" }));
    await expect.poll(() => Promise.all(["before", "after"].map(having))).toEqual([[], ["run"]]);
  });

  test("a prefix is plain text, and keys sort by their bytes", async () => {
    await fill("plain", ["a%", "a%é", "a%Z", "a_", "A%", "a%a"]);
    expect(await sortKeys({ partition: "plain", prefix: "a%" })).toEqual(["a%", "a%Z", "a%a", "a%é"]);
  });

  test("updates made at once all count, up to their limit and no further", async () => {
    const key = { pk: "sum", sk: "1" };
    const add = (n: number) =>
      table().update(key, {
        when: { absent: `h${n}`, atMost: { total: 20, other: 0 } },
        set: { [`h${n}`]: { n } },
        add: ["total", 10],
      });
    expect(await add(0)).toBe(true);
    expect(await add(0)).toBe(false);
    expect((await Promise.all([1, 2, 3, 4].map(add))).filter(Boolean)).toHaveLength(2);

    const settle = () => table().update(key, { when: { present: "h0" }, remove: "h0", add: ["total", -7] });
    expect([await settle(), await settle()]).toEqual([true, false]);
    expect(await table().get(key)).toMatchObject({ total: 23 });
    expect(await table().get(key)).not.toHaveProperty("h0");
  });

  test("an overwrite with a limit replaces no item that is past it", async () => {
    const key = { pk: "limited", sk: "1" };
    const overwrite = (format: number) => table().overwrite({ ...key, format }, { format: 2 });
    expect([await overwrite(2), await overwrite(3), await overwrite(1)]).toEqual([true, true, false]);
    expect(await table().get(key)).toEqual({ ...key, format: 3 });
  });

  test("an update whose condition fails makes no item", async () => {
    const key = { pk: "unmade", sk: "1" };
    expect(await table().update(key, { when: { present: "a" }, set: { a: 1 } })).toBe(false);
    expect(await table().get(key)).toBeUndefined();
  });

  test("the largest item and numbers are kept exactly", async () => {
    const item = { pk: "limits", sk: "in", text: "x".repeat(400_000), most: Number.MAX_SAFE_INTEGER, least: -1e-130 };
    await table().create(item);
    expect(await table().get({ pk: "limits", sk: "in" })).toEqual(item);
  });

  test.each([
    ["more than 400 KB", { text: "x".repeat(410_000) }],
    ["an integer past 2^53", { count: 2 ** 53 + 2 }],
    ["a number that isn't one", { count: Number.NaN }],
    ["an empty key", { sk: "" }],
    ["a key of more than 2,048 bytes", { pk: "x".repeat(2049) }],
    ["an index's key that isn't text", { kind: 1, created: "1" }],
  ])("an item with %s is refused", async (_, fields) => {
    await expect(table().create({ pk: "limits", sk: "out", ...fields })).rejects.toThrow();
    expect(await table().get({ pk: "limits", sk: "out" })).toBeUndefined();
  });
}
