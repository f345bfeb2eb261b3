import { expect, test } from "vitest";
import { KEYS } from "../../lib/store/layout.ts";
import { areTagsIndexed, listOfTag } from "../../lib/store/run-tags.ts";
import { chain } from "../support/protocols.ts";
import { runNumbered, storeAsReleased } from "../support/stored-runs.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers, deployment, stored } = useWorld();

const keyed = (key: string) => ({ headers: { "idempotency-key": key } });
const ended = (id: string) =>
  expect.poll(() => deployment().platform.workflows.status("chain", `${id}-1`)).toBe("ended");

test("one Idempotency-Key makes one run, however often and however concurrently it is sent", async () => {
  const protocol = await api.publish(chain(["a"]));
  const post = (body: object) => api.send("POST", "/v1/runs", body, keyed("order-17"));
  const replies = await Promise.all([1, 2, 3, 4].map(() => post({ protocol, tags: { a: "1", b: "2" } })));
  await api.wait(replies[0].body.id);
  replies.push(await post({ tags: { b: "2", a: "1" }, protocol }));

  expect(replies.map((reply) => [reply.status, reply.body.id])).toEqual(Array(5).fill([202, replies[0].body.id]));
  expect(callers()).toEqual(["a"]);
  expect((await post({ protocol, tags: { a: "other" } })).status).toBe(409);
});

test("once its run is deleted, an Idempotency-Key starts a new one at once", async () => {
  const protocol = await api.publish(chain(["a"]));
  for (const epoch of [1, 2]) {
    const { id } = await api.ok("POST", "/v1/runs", { protocol }, keyed("reused"));
    expect((await api.wait(id)).status).toBe("completed");
    await expect.poll(() => deployment().platform.workflows.status("chain", `${id}-${epoch}`)).toBe("ended");
    await api.ok("DELETE", `/v1/runs/${id}`);
  }
});

test("a missing, unknown or mistyped input is refused by name, and no run is made", async () => {
  const inputs = { text: { type: "string" }, count: { type: "integer", default: 1 } };
  const protocol = await api.publish({ inputs, ...chain(["a"]) });
  const { status, body } = await api.send("POST", "/v1/runs", { protocol, input: { count: "two", extra: 1 } });

  expect(status).toBe(422);
  expect(body.errors.map((error) => error.path).sort()).toEqual(["input.count", "input.extra", "input.text"]);
  expect(await api.list(`/v1/runs?protocol=${protocol}`)).toEqual([]);
});

test("runs list newest first, by protocol, status and tags, in pages", async () => {
  const protocol = await api.publish(chain(["a"]));
  fake.respond = () => (fake.calls.length === 2 ? { error: { status: 400 } } : "ok");
  const ids = [];
  for (const tags of [{ team: "a,b:c" }, { team: "x" }, { team: "a,b:c", env: "prod" }]) {
    ids.unshift((await api.wait((await api.ok("POST", "/v1/runs", { protocol, tags })).id)).id);
  }
  const listed = async (query: string) => (await api.list(`/v1/runs?limit=1&${query}`)).map((run) => run.id);

  expect((await listed("protocol=&status=&tag=")).slice(0, 3)).toEqual(ids);
  expect(await listed(`protocol=${protocol}`)).toEqual(ids);
  expect(await listed(`protocol=${protocol}&status=failed`)).toEqual([ids[1]]);
  expect(await listed("tag=team:a,b:c")).toEqual([ids[0], ids[2]]);
  expect(await listed("tag=team:a,b:c&tag=env:prod")).toEqual([ids[0]]);
  expect((await api.get(`/v1/runs?protocol=${protocol}&limit=3`)).nextCursor).toBeNull();
});

test("housekeeping indexes the tags of runs that an earlier release stored, and deleting a run removes them", async () => {
  const { table } = deployment().platform;
  const runs = [1, 2, 3].map((n) => runNumbered(n, { tags: [["release", "earlier"]] }));
  for (const run of runs) await storeAsReleased(table, run);
  await table.delete(KEYS.tagBackfill());
  const listed = async () => (await api.list("/v1/runs?limit=1&tag=release:earlier")).map((run) => run.id);
  const ids = runs.map((run) => run.id).reverse();
  expect(await listed()).toEqual(ids);

  await deployment().runHousekeeping();
  expect(await areTagsIndexed(table)).toBe(true);
  expect(await listed()).toEqual(ids);

  for (const id of ids) await api.ok("DELETE", `/v1/runs/${id}`);
  expect(await table.first(listOfTag("release:earlier"))).toBeUndefined();
});

test.each([
  ["/v1/runs?cursor=bm9uc2Vuc2U", "cursor"],
  ["/v1/runs?limit=0", "limit"],
  ["/v1/runs?status=done", "status"],
  ["/v1/runs?stauts=failed", "stauts"],
  ["/v1/runs?tag=bare", "tag.0"],
  ["/v1/runs/run_1?wait=26", "wait"],
  ["/v1/protocols/a%23b", "name"],
])("GET %s is refused for its %s", async (url, path) => {
  expect((await api.send("GET", url)).body).toMatchObject({ status: 422, errors: [{ path }] });
});

test.each(["/v1/runs/run_0", "/v1/runs/run_0/transcript", "/v1/protocols/none", "/v1/nothing"])(
  "GET %s is a 404 problem document",
  async (url) => expect((await api.send("GET", url)).body).toMatchObject({ status: 404, title: "Not Found" }),
);

test("deleting a run removes its items and its objects; a run that is going must be cancelled first", async () => {
  fake.respond = ({ system }) => (system === "a" ? "x".repeat(100_000) : { hang: true });
  const id = await api.start(chain(["a", "b"]));
  await expect.poll(callers).toEqual(["a", "b"]);
  expect((await deployment().objects(`runs/${id}`)).size).toBeGreaterThan(0);
  expect((await api.send("DELETE", `/v1/runs/${id}`)).status).toBe(409);

  await api.cancel(id);
  expect((await api.send("DELETE", `/v1/runs/${id}`)).status).toBe(204);
  await ended(id);

  expect(await stored(`run#${id}`, `runs/${id}`)).toEqual([]);
  expect((await api.send("GET", `/v1/runs/${id}`)).status).toBe(404);
});

test("deleting a protocol removes its items and its objects", async () => {
  const name = await api.publish(chain(["a"], { a: { prompt: "x".repeat(10_000) } }));
  const held = () => stored(`protocol#${name}`, `protocols/${Buffer.from(name).toString("hex")}`);
  expect(await held()).toHaveLength(2);
  await api.ok("DELETE", `/v1/protocols/${name}`);
  expect(await held()).toEqual([]);
});

test("retention deletes runs that ended long enough ago, with their objects, but none that waits for a person", async () => {
  fake.respond = ({ system }) => (system === "a" ? "x".repeat(100_000) : { error: { status: 401 } });
  const [done, paused] = [await api.run(chain(["a"])), await api.run(chain(["b"]))];
  await ended(done.id);

  await deployment().runHousekeeping({ retentionDays: 1 });
  expect((await api.send("GET", `/v1/runs/${done.id}`)).status).toBe(200);

  await deployment().runHousekeeping({ retentionDays: 1e-9 });
  expect(await stored(`run#${done.id}`, `runs/${done.id}`)).toEqual([]);
  expect((await api.get(`/v1/runs/${paused.id}`)).status).toBe("paused");
});
