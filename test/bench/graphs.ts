// Runs a large map and a long loop through the HTTP API against the fake provider, beside a tenth of each.
import { once } from "node:events";
import { cpus } from "node:os";
import "../support/offline.ts";
import { trafficMeter } from "../faults/traffic.ts";
import { apiOf } from "../support/api.ts";
import { startLocalDeployment } from "../support/deployment.ts";
import { startFakeProvider } from "../support/fake-provider/index.ts";
import { fields, looped } from "../support/graphs.ts";
import { chain, numbered } from "../support/protocols.ts";
import { reuseOf } from "../support/reuse.ts";
import { scanFolder } from "../support/sqlite.ts";

type Workload = { protocol: object; input?: object; turns: number };

function map(items: number, before: number): Workload {
  const worker = { each: "input.items", maxItems: items, prompt: "{{item}}" };
  const protocol = { inputs: { items: "array" }, ...chain([...numbered(before), "worker"], { worker }) };
  return { protocol, input: { items: numbered(items, "item-") }, turns: before + items };
}

function loop(passes: number): Workload {
  return { protocol: looped({ max: passes, onExhausted: "accept" }), turns: 2 * passes + 1 };
}

const WORKLOADS = { loop: [loop(100), loop(1000)], map: [map(1000, 6), map(10_000, 60)] };

/** Per turn, from the request that starts the run to the reply that shows it completed. */
async function timed({ protocol, input, turns }: Workload, options = {}) {
  let calls = 0;
  const fake = await startFakeProvider(({ system }) => {
    calls++;
    // The provider shares this process, and would otherwise keep every request.
    fake.calls.length = 0;
    return system === "tester" ? fields({ passed: false }) : "Done.";
  });
  const deployment = await startLocalDeployment(options);
  try {
    const api = apiOf(() => deployment);
    await api.ok("PUT", "/v1/connections/fake", fake.connection());
    const name = await api.publish(protocol);
    const [started, cpu] = [performance.now(), process.cpuUsage()];
    const { id } = await api.ok("POST", "/v1/runs", { protocol: name, input });
    // Not by polling: each look at an active run reads all its pages' summaries.
    await once(deployment.backend.platform.stops, id);
    const run = await api.get(`/v1/runs/${id}`);
    const [elapsed, { user, system }] = [performance.now() - started, process.cpuUsage(cpu)];
    if (run.status !== "completed" || calls !== turns)
      throw new Error(`After ${calls} calls: ${JSON.stringify(run.error)}`);
    const items = [...scanFolder(deployment.folder)].map((item) => JSON.stringify(item));
    const stored = Buffer.byteLength([...items, ...(await deployment.objects("")).values()].join(""));
    return { ms: elapsed / turns, cpuMs: (user + system) / 1000 / turns, storedBytes: stored / turns };
  } finally {
    await deployment.close();
    await fake.close();
  }
}

/** Counted in a run of its own, since counting takes time. */
async function counted(workload: Workload) {
  const { total, options } = trafficMeter();
  await timed(workload, options);
  return { tableCalls: (total.calls - total.blobCalls) / workload.turns, readBytes: total.read / workload.turns };
}

/** A map of `items`, then the same with one more at the front, then its export and a strict replay of that. */
async function reused(items: number) {
  const fake = await startFakeProvider(() => "Done.");
  const deployment = await startLocalDeployment();
  try {
    const api = apiOf(() => deployment);
    await api.ok("PUT", "/v1/connections/fake", fake.connection());
    const protocol = await api.publish(map(items, 0).protocol);
    async function run(body: object) {
      const [started, calls] = [performance.now(), fake.calls.length];
      const { id } = await api.ok("POST", "/v1/runs", { protocol, ...body });
      await once(deployment.backend.platform.stops, id);
      return { id, ms: (performance.now() - started) / items, calls: fake.calls.length - calls };
    }
    const list = numbered(items - 1, "item-");
    const first = await run({ input: { items: list } });
    const second = await run({ input: { items: ["new", ...list] }, reuse: { run: first.id } });
    const started = performance.now();
    const text = await reuseOf(api).exported(second.id);
    const exportMs = (performance.now() - started) / items;
    const replay = await run({ reuse: { export: await reuseOf(api).uploaded(text), strict: true } });
    const { status } = await api.get(`/v1/runs/${replay.id}`);
    if (second.calls !== 1 || status !== "completed") throw new Error(`${second.calls} calls, and ${status}`);
    return { freshMs: first.ms, reusedMs: second.ms, exportMs, exportBytes: text.length / items, replayMs: replay.ms };
  } finally {
    await deployment.close();
    await fake.close();
  }
}

const rounded = (row: object) =>
  Object.fromEntries(Object.entries(row).map(([key, value]) => [key, Number(value.toFixed(2))]));

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}. All figures are per turn.`);
const isWanted = (name: string) => (process.argv[2] ?? name) === name;
for (const [name, [tenth, whole]] of Object.entries(WORKLOADS).filter(([name]) => isWanted(name))) {
  // Counting goes first, so that neither timing pays for a cold process.
  const counts = [await counted(tenth), await counted(whole)];
  const small = { turns: tenth.turns, ...(await timed(tenth)), ...counts[0] };
  const large = { turns: whole.turns, ...(await timed(whole)), ...counts[1] };
  const ratio = Object.fromEntries(Object.keys(small).map((key) => [key, large[key] / small[key]]));
  console.table({ [`a tenth of the ${name}`]: rounded(small), [name]: rounded(large), ratio: rounded(ratio) });
}
if (isWanted("reuse"))
  console.table({
    "reuse of 1,000 items": rounded(await reused(1000)),
    "reuse of 10,000": rounded(await reused(10_000)),
  });
