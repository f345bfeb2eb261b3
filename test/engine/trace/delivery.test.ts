import { beforeEach, expect, test } from "vitest";
import { deliverHandler } from "../../../functions/deliver.ts";
import { withRunKinds } from "../../../functions/wiring.ts";
import { deliver } from "../../../lib/engine/event/deliver.ts";
import { settleRun } from "../../../lib/engine/run/settle.ts";
import { lambdaContext } from "../../../lib/hosts/local/context.ts";
import { eventOf } from "../../../lib/platform/local/queue.ts";
import { getConnectionRecord } from "../../../lib/store/connections.ts";
import { deleteDeliveryRecord } from "../../../lib/store/deliveries.ts";
import { addCollector, treeOf } from "../../support/collector.ts";
import { deliveriesIn } from "../../support/deliveries.ts";
import { startLocalDeployment } from "../../support/deployment.ts";
import { mapped } from "../../support/graphs.ts";
import { chain, numbered } from "../../support/protocols.ts";
import { useWorld } from "../../support/world.ts";

/** The queue, whose messages each test hands over itself. */
const queued = [];
const { api, fake, deployment } = useWorld(() =>
  startLocalDeployment({
    instrument: (platform) => ({ ...platform, deliveries: { send: async (message) => void queued.push(message) } }),
  }),
);
const platform = () => deployment().backend.platform;
const deliverNext = () => deliver(platform(), queued.shift());

async function runQueued(protocol: object = chain(["a"]), input?: object) {
  const run = await api.run(protocol, input);
  await expect.poll(() => deployment().backend.isBusy()).toBe(false);
  return run;
}

beforeEach(async () => {
  queued.length = 0;
  for (const { id } of await deliveriesIn(platform())) await deleteDeliveryRecord(platform(), id);
});

test("a large run goes in batches that split turns, and no span goes twice when every other try fails", async () => {
  const collector = await addCollector(api, { includeContent: true });
  collector.answer = () => ({ status: collector.requests.length % 2 ? 502 : 200 });
  fake.respond = () => "é".repeat(17_000);
  const { id, status, usage } = await runQueued(mapped(), { items: numbered(40) });
  await settleRun(withRunKinds(platform()), id);
  while (queued.length > 0) {
    const message = queued.shift();
    await Promise.all([deliver(platform(), message), deliver(platform(), message)]);
  }

  const spans = await collector.traceOf(id);
  const tree = treeOf(spans);
  expect([status, tree.length, new Set(spans.map(({ spanId }) => spanId)).size]).toEqual(["completed", 84, 84]);
  expect(tree.slice(1, 4)).toEqual(["  map worker", "    invoke_agent worker", "      chat model"]);
  expect(spans.at(-1).attributes).toMatchObject({ "consort.total.output_tokens": usage.outputTokens });
  expect(collector.requests.length).toBeGreaterThan(4);
  expect(Math.max(...collector.requests.map(({ body }) => Buffer.byteLength(body)))).toBeLessThan(1024 * 1024);
});

test.each([
  { status: 401 },
  { status: 500 },
  { status: 307, headers: { location: "/v1/traces" } },
  { status: 200, headers: { "content-type": "text/html" } },
])("after %j a trace is kept, and arrives once the collector is put right", async (answer) => {
  const collector = await addCollector(api);
  collector.answer = () => answer;
  await runQueued();
  expect([await deliverNext(), await deliveriesIn(platform())]).toMatchObject([true, [{ state: "pending" }]]);

  collector.answer = () => ({ status: 200 });
  expect([await deliverNext(), await deliveriesIn(platform())]).toMatchObject([true, [{ state: "closed" }]]);
  expect(collector.requests[1].body).toBe(collector.requests[0].body);
});

test("after a 400 a trace is a dead letter at once, and only a redrive sends it again", async () => {
  const collector = await addCollector(api);
  collector.answer = () => ({ status: 400 });
  await runQueued();
  const body = JSON.stringify(queued.shift());
  const receive = async (deliveries: number) => {
    const event = eventOf({ id: "m", body, sentAt: 0, deliveries });
    return (await deliverHandler(platform())(event, lambdaContext("deliver"))).batchItemFailures.length;
  };
  expect([await receive(1), await receive(2), collector.requests.length, queued]).toEqual([1, 1, 1, []]);

  collector.answer = () => ({ status: 200 });
  expect([await receive(1), await deliveriesIn(platform())]).toMatchObject([0, [{ state: "closed" }]]);
});

test("a partial success is logged by its count alone, and not sent again", async () => {
  const collector = await addCollector(api);
  const partialSuccess = { rejectedSpans: "2", errorMessage: "an echo" };
  collector.answer = () => ({ status: 200, body: JSON.stringify({ partialSuccess }) });
  await runQueued();

  expect([await deliverNext(), await deliveriesIn(platform())]).toMatchObject([true, [{ state: "closed" }]]);
  expect(deployment().logs.join()).toContain('"rejected":2');
  expect(deployment().logs.join()).not.toContain("an echo");
});

test("Retry-After puts the next try off, in a record that the first release leaves alone", async () => {
  const collector = await addCollector(api);
  collector.answer = () => ({ status: 429, headers: { "retry-after": "600" } });
  await runQueued();
  await deliverNext();

  const [{ dueAt, format }] = await deliveriesIn(platform());
  expect(Math.round((Date.parse(dueAt) - Date.now()) / 60_000)).toBe(10);
  expect([format, (await getConnectionRecord(platform(), collector.name)).format]).toEqual([2, 2]);
});

test("nothing of a deleted run is sent, even if a new run has taken its id", async () => {
  const collector = await addCollector(api);
  const protocol = await api.publish(chain(["a"]));
  const start = () => api.ok("POST", "/v1/runs", { protocol }, { headers: { "idempotency-key": "same" } });
  const { id } = await start();
  await expect.poll(() => queued).toHaveLength(1);
  await api.ok("DELETE", `/v1/runs/${id}`);
  await start();
  await expect.poll(() => queued).toHaveLength(2);

  expect([await deliverNext(), collector.requests]).toEqual([true, []]);
  await deliverNext();
  expect(await collector.traceOf(id)).toHaveLength(3);
});
