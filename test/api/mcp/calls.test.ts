import { expect, test } from "vitest";
import { getRunRecord } from "../../../lib/store/runs.ts";
import { startLocalDeployment } from "../../support/deployment.ts";
import { latch } from "../../support/latch.ts";
import { connectMcp, VERSIONS } from "../../support/mcp-client.ts";
import { chain, numbered, withBlock } from "../../support/protocols.ts";
import { useWorld } from "../../support/world.ts";

const { api, fake, deployment } = useWorld(startLocalDeployment);
const [LEGACY, MODERN] = VERSIONS;
const connect = (version = MODERN, options = {}) => connectMcp(deployment(), version, options);
const runsOf = (name: string) => api.list(`/v1/runs?protocol=${name}`);

function post(body: unknown, { path = "/mcp", key = undefined } = {}) {
  return api.send("POST", path, body, { key, headers: { accept: "application/json, text/event-stream" } });
}

/** The model answers only once the latch is opened. */
function holdModel() {
  const { open, opened } = latch();
  fake.respond = () => opened.then(() => "Done.");
  return open;
}

test("a live protocol is a tool with its inputs and fields, and one that isn't live is none", async () => {
  const name = await api.publish({
    inputs: {
      thread: { type: "string", description: "To sew with" },
      size: { type: "int", enum: [1, 2], default: 2 },
    },
    ...chain(["a"], { a: { description: "Sews", history: true, output: { stitches: "int", knots: "int" } } }),
  });
  const protocol = { name: "trial", model: "fake/model", ...chain(["a"]) };
  await api.ok("POST", "/v1/protocols/trial/revisions", { protocol, live: false });
  const { tools, call } = await connect();

  expect(tools.map((tool) => tool.name)).toEqual(["_get_run", "_answer", "_cancel_run", name]);
  expect(tools[3]).toMatchObject({
    description: expect.stringContaining("a (Sews)"),
    inputSchema: {
      properties: {
        thread: { type: "string", description: "To sew with" },
        size: { type: "integer", enum: [1, 2], default: 2 },
        _thread: { type: "string" },
      },
      required: ["thread"],
    },
    outputSchema: { properties: { fields: { properties: { stitches: { type: ["integer", "null"] } } } } },
  });
  await expect(call("trial")).rejects.toMatchObject({ code: -32602 });
  expect((await api.send("PUT", "/v1/protocols/_answer", { ...protocol, name: "_answer" })).status).toBe(422);

  fake.respond = () => withBlock("Sewn.", { stitches: 3 });
  await call(name, { thread: "red", _thread: "quilt" });
  const second = await call(name, { thread: "blue", _thread: "quilt" });
  expect(second).toMatchObject({ fields: { stitches: 3, knots: null }, scripted: false, isError: false });
  expect(fake.calls[1].messages[0].text).toContain("red");
});

test("a result fits its schema when an item failed, and says that it did", async () => {
  const a = { each: "input.list", prompt: "{{item}}", output: { n: { type: "int", required: true } } };
  const name = await api.publish({
    strategy: "pipeline",
    inputs: { list: "list" },
    nodes: { a: { ...a, onItemFailure: "skip" } },
  });
  fake.respond = ({ prompt }) => (prompt.includes("bad") ? { error: { status: 400 } } : withBlock("Ok.", { n: 1 }));
  expect(await (await connect()).call(name, { list: ["good", "bad"] })).toMatchObject({
    fields: { n: [1, null] },
    note: expect.stringContaining("although these failed"),
  });
});

test("bad arguments, a failed run and a cost cap are tool errors that say why", async () => {
  const name = await api.publish({ inputs: { count: "int", city: "string" }, ...chain(["a"]) });
  const capped = await api.publish({ limits: { costUsd: 1e-9 }, ...chain(["a"]) });
  const { call } = await connect();
  const error = (text: RegExp) => ({ isError: true, text: expect.stringMatching(text) });

  expect(await call(name, { count: "1", citty: "" })).toMatchObject(error(/count: must be.*did you mean "city"/s));
  expect(await call("_get_run", { runId: "run_1" })).toMatchObject(error(/There is no run/));
  const params = `{"name":"${name}","arguments":{"city":"","count":12345678901234567891}}`;
  const rounded = await post(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":${params}}`);
  expect([rounded.text, await runsOf(name)]).toEqual([expect.stringContaining("more digits"), []]);

  expect(await call(capped)).toMatchObject({ ...error(/cost/), status: "limit_reached" });
  fake.respond = () => ({ error: { status: 400, message: "No such thing" } });
  expect(await call(name, { count: 1, city: "" })).toMatchObject(error(/failed at a .*No such thing/));
});

test("it takes the keys that may start runs, and no other", async () => {
  const { key } = await api.ok("POST", "/v1/keys", { name: "reader", scopes: ["read", "write", "operator"] });
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  const replies = [post(ping), post(ping, { key }), post(ping, { key: null }), post(ping, { path: "/mcp?wait=x" })];
  expect((await Promise.all(replies)).map(({ status }) => status)).toEqual([200, 403, 401, 422]);
});

test.each(VERSIONS)("%s: progress comes while the run works, and asking again repeats none", async (version) => {
  const name = await api.publish(chain(["a", "b"]));
  const finish = holdModel();
  const [messages, stop] = [[], new AbortController()];
  const onprogress = ({ message }) => messages.push(message);
  const { runId } = await (await connect(version, { query: "?wait=0" })).call(name);
  const { call } = await connect(version);

  // Giving up on a wait leaves the run going.
  const abandoned = call("_get_run", { runId }, { onprogress, signal: stop.signal }).catch(() => {});
  await expect.poll(() => messages).toEqual(["a started"]);
  stop.abort();
  await abandoned;
  const ending = call("_get_run", { runId }, { onprogress });
  finish();
  expect(await ending).toMatchObject({ status: "completed", output: "Done." });
  expect(["a started", "a completed", "b started", "b completed"]).toEqual(expect.arrayContaining(messages));
  expect(new Set(messages).size).toBe(messages.length);
});

test("2026: a cancelled call cancels its run, unless it has an idempotency key, which then finds the run", async () => {
  const name = await api.publish(chain(["a"]));
  const finish = holdModel();
  const { call } = await connect();
  const meta = { "consort/idempotencyKey": "once" };
  for (const [index, _meta] of [meta, undefined].entries()) {
    const stop = new AbortController();
    const cancelled = call(name, {}, { signal: stop.signal }, _meta).catch(() => {});
    await expect.poll(() => fake.calls.length).toBe(index + 1);
    stop.abort();
    await cancelled;
  }
  await expect.poll(async () => (await runsOf(name)).map(({ status }) => status)).toEqual(["cancelled", "running"]);
  finish();
  expect(await call(name, {}, {}, meta)).toMatchObject({ status: "completed", runId: (await runsOf(name))[1].id });
});

test("2025: one client's cancellation leaves alone another's call with the same id", async () => {
  const name = await api.publish(chain(["a"]));
  const finish = holdModel();
  const [first, second, stop] = [await connect(LEGACY), await connect(LEGACY), new AbortController()];
  const cancelled = first.call(name, {}, { signal: stop.signal }).catch(() => {});
  await expect.poll(() => fake.calls.length).toBe(1);
  const kept = second.call(name);
  await expect.poll(() => fake.calls.length).toBe(2);
  stop.abort();
  await cancelled;
  await expect.poll(async () => (await runsOf(name)).map(({ status }) => status)).toEqual(["running", "cancelled"]);
  finish();
  expect((await kept).status).toBe("completed");
});

test("a run is traced under the span that its call names, or else the request's header", async () => {
  const name = await api.publish(chain(["a"]));
  const spanOf = (digit: string) => `00-${digit.repeat(32)}-${digit.repeat(16)}-01`;
  const headers = { accept: "application/json, text/event-stream", traceparent: spanOf("1") };
  for (const _meta of [{}, { traceparent: spanOf("2") }])
    await api.ok("POST", "/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, _meta } }, { headers });
  const runs = await Promise.all((await runsOf(name)).map(({ id }) => getRunRecord(deployment().platform, id)));
  expect(runs.map(({ callerSpan }) => callerSpan.traceId)).toEqual(["2".repeat(32), "1".repeat(32)]);
});

test("a very long answer is cut, and says so", async () => {
  const name = await api.publish(chain(["a"]));
  fake.respond = () => "word ".repeat(60_000);
  const { output, note } = await (await connect()).call(name);
  expect([output.length, note]).toEqual([200_001, expect.stringContaining("is cut here")]);
});

test("more protocols than fit a page are each listed once", async () => {
  for (const name of numbered(101, "many-")) await api.publish({ name, ...chain(["a"]) });
  const names = (await connect()).tools.map((tool) => tool.name);
  expect([names.filter((name) => name.startsWith("many-")).length, new Set(names).size]).toEqual([101, names.length]);
});
