// Times a model's first token on its way to a client, and what watching costs a large run.
import { cpus } from "node:os";
import "../support/offline.ts";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient, runEvents } from "../../lib/clients/client/index.ts";
import { apiOf } from "../support/api.ts";
import { serve } from "../support/cli.ts";
import { eventsOf } from "../support/events.ts";
import { startFakeProvider } from "../support/fake-provider/index.ts";
import { latch } from "../support/latch.ts";
import { chain, numbered } from "../support/protocols.ts";

const RUNS = 100;

const folder = await mkdtemp(join(tmpdir(), "consort-bench-"));
const [server, fake] = await Promise.all([serve(folder), startFakeProvider()]);
const api = apiOf(() => server);
const client = createClient(server);

/** From just before the provider writes its response's head, to the client's iterator. */
async function firstDelta(protocol: string): Promise<number> {
  const end = latch();
  let [sentAt, ms] = [0, 0];
  fake.respond = async () => {
    // As a model would, it takes a moment over the prompt.
    await sleep(50 + Math.random() * 50);
    sentAt = performance.now();
    return { text: "Hello there, and welcome.", beforeEnd: end.opened };
  };
  const { id } = await api.ok("POST", "/v1/runs", { protocol, stream: true });
  for await (const { type } of runEvents(client, id)) {
    if (type !== "text.delta") continue;
    ms ||= performance.now() - sentAt;
    end.open();
  }
  return ms;
}

async function mapOf(items: number) {
  fake.respond = () => {
    fake.calls.length = 0;
    return "Done.";
  };
  const worker = { each: "input.items", maxItems: items, prompt: "{{item}}" };
  const protocol = await api.publish({ inputs: { items: "array" }, ...chain(["worker"], { worker }) });
  const start = async (stream: boolean) =>
    (await api.ok("POST", "/v1/runs", { protocol, input: { items: numbered(items) }, stream })).id;
  const { watch } = eventsOf(api, () => server);
  async function perItem(work: () => Promise<unknown>) {
    const began = performance.now();
    await work();
    return Number(((performance.now() - began) / items).toFixed(2));
  }
  let id = "";
  return {
    items,
    "unwatched, ms": await perItem(async () => {
      id = await start(false);
      await api.wait(id);
    }),
    "its events afterwards, ms": await perItem(() => watch(id).ended),
    "watched, ms": await perItem(async () => watch(await start(false)).ended),
    "watched with text, ms": await perItem(async () => watch(await start(true)).ended),
  };
}

try {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
  await api.ok("PUT", "/v1/connections/fake", fake.connection());
  const protocol = await api.publish(chain(["a"]));
  const cold = await firstDelta(protocol);
  const times = [];
  while (times.length < RUNS) times.push(await firstDelta(protocol));
  times.sort((a, b) => a - b);
  const figures = { cold, median: times[RUNS / 2], p95: times[RUNS * 0.95], most: times.at(-1) };
  console.table({
    "first delta, ms": Object.fromEntries(Object.entries(figures).map(([k, ms]) => [k, +ms.toFixed(1)])),
  });
  console.table([await mapOf(500), await mapOf(5000)]);
} finally {
  await Promise.all([server.stop(), fake.close()]);
  await rm(folder, { recursive: true });
}
