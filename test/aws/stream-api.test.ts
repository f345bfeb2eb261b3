import { expect, onTestFinished, test } from "vitest";
import { createClient, runEvents } from "../../lib/clients/client/index.ts";
import { apiOf } from "../support/api.ts";
import { eventsOf } from "../support/events.ts";
import { chain } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";
import { startAwsDeployment } from "./lane/deployment.ts";

const { api, fake, deployment } = useWorld(startAwsDeployment);
const door = apiOf(() => ({ url: deployment().streamUrl, apiKey: deployment().apiKey }));

const SSE = { accept: "text/event-stream" };
const TEXT = "The first words of a long answer";

/** A run whose model has sent `TEXT`, and then keeps silent. */
async function startUnfinished(): Promise<string> {
  fake.respond = () => ({ text: TEXT, failMidStream: "hang" });
  const id = await eventsOf(door, deployment).start(chain(["a"]));
  onTestFinished(() => api.cancel(id));
  return id;
}

/** Follows a run with the typed client until its first text, and leaves it open. */
async function follow(url: string, id: string) {
  const requests: Request[] = [];
  const send = (request: Request) => requests.push(request) && fetch(request);
  const events = runEvents(createClient({ url, apiKey: deployment().apiKey, fetch: send }), id);
  for (;;) {
    const { value } = await events.next();
    if (value.type === "text.delta") return { text: value.text, events, requests };
  }
}

const logged = (path: string) =>
  deployment()
    .logs.map((line) => JSON.parse(line))
    .filter((line) => line.path === path);

test.each([
  ["streamUrl", "in one response", (count: number) => count === 1],
  ["apiUrl", "in long polls", (count: number) => count > 1],
])("at %s, text arrives before the run ends, and the rest follows %s", async (url, _, isExpected) => {
  const id = await startUnfinished();
  const { text, events, requests } = await follow(deployment()[url], id);
  expect(TEXT.startsWith(text) && text).toBeTruthy();
  expect((await api.get(`/v1/runs/${id}`)).status).toBe("running");

  await api.cancel(id);
  const rest = [];
  for await (const event of events) rest.push(event);
  expect(rest.at(-1)).toMatchObject({ type: "run.status", status: "cancelled" });
  expect(requests.length).toSatisfy(isExpected);
});

test("a stream needs a key with the scope, and a revoked key is refused at once", async () => {
  const path = `/v1/runs/${(await api.run(chain(["a"]))).id}/events`;
  const create = (scope: string) => door.ok("POST", "/v1/keys", { name: scope, scopes: [scope] });
  const [reader, writer] = [await create("read"), await create("write")];
  const open = (key: string | null) => door.send("GET", path, undefined, { key, headers: SSE });

  expect(await open(reader.key)).toMatchObject({ status: 200, text: expect.stringContaining('"completed"') });
  expect(await door.send("DELETE", `/v1/keys/${reader.id}`)).toMatchObject({ status: 204, text: "" });
  for (const [key, status] of [
    [null, 401],
    ["consort_unknown", 401],
    [reader.key, 401],
    [writer.key, 403],
  ]) {
    const { body } = await api.send("GET", path, undefined, { key, headers: SSE });
    expect(await open(key)).toMatchObject({ status, body });
  }
  expect(deployment().logs.join()).not.toContain(writer.key);
});

test("once its client has left, the function returns and makes no more table calls", async () => {
  const { restApi, tableCalls, streamUrl } = deployment();
  const id = await startUnfinished();
  const { events } = await follow(streamUrl, id);
  const whileOpen = tableCalls("stream");
  await expect.poll(() => tableCalls("stream")).toBeGreaterThan(whileOpen + 5);

  await events.return();
  // Far sooner than the stream would have ended by itself.
  await expect.poll(() => restApi.running, { timeout: 20_000 }).toBe(0);
  await expect.poll(() => logged(`/v1/runs/${id}/events`)).toMatchObject([{ status: 200, cutShort: "client left" }]);

  // The lane doesn't freeze a sandbox, so a loop that lived on would poll as often as this long poll does.
  const afterLeaving = tableCalls("stream");
  await api.get(`/v1/runs/${id}?wait=2`);
  expect(tableCalls("stream")).toBe(afterLeaving);
});

test("if nothing tells the function that its client has left, the stream ends by the deadline", async () => {
  const { restApi, streamUrl } = deployment();
  const { Properties } = deployment().lambda("stream");
  const { Timeout } = Properties;
  onTestFinished(() => {
    Properties.Timeout = Timeout;
    restApi.reportsLeaving = true;
  });
  const id = await startUnfinished();
  await follow(deployment().apiUrl, id).then(({ events }) => events.return());

  // This leaves a deadline of four seconds. The lane fails the deployment if the function times out.
  Properties.Timeout = 14;
  restApi.reportsLeaving = false;
  await follow(streamUrl, id).then(({ events }) => events.return());
  await expect.poll(() => restApi.running).toBe(0);
  await expect.poll(() => logged(`/v1/runs/${id}/events`)).toMatchObject([{ status: 200 }]);
  expect(logged(`/v1/runs/${id}/events`)[0]).not.toHaveProperty("cutShort");
});

test("bytes, repeated parameters and compressed replies pass through unchanged", async () => {
  const notUtf8 = await door.send("POST", "/v1/runs", Buffer.from('{"protocol":"\xff"}', "latin1"));
  expect(notUtf8.body.detail).toContain("not UTF-8");

  const protocol = await door.publish(chain(["a"]));
  const start = (tags: object) => door.ok("POST", "/v1/runs", { protocol, tags });
  fake.respond = () => "é".repeat(200_000);
  const [both, one] = [await start({ a: "x & y+z", b: "2" }), await start({ b: "2" })];
  await Promise.all([api.wait(both.id), api.wait(one.id)]);
  const query = new URLSearchParams([
    ["tag", "a:x & y+z"],
    ["tag", "b:2"],
  ]);
  expect((await door.list(`/v1/runs?${query}`)).map(({ id }) => id)).toEqual([both.id]);

  const large = await door.send("GET", `/v1/runs/${both.id}`);
  expect(large.headers.get("content-encoding")).toBe("gzip");
  expect(large.body).toEqual(await api.get(`/v1/runs/${both.id}`));
});

test("a browser that opens the streaming URL is sent to the console", async () => {
  const { status, headers } = await fetch(deployment().streamUrl, { redirect: "manual" });
  expect([status, headers.get("location")]).toEqual([302, expect.stringMatching(/^https:\/\/ConsortApiHttp/)]);
});
