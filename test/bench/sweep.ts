// Times sweeps of one-agent runs against a scripted connection, through `consort serve`, and the start of a huge one.
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import "../support/offline.ts";
import { apiOf } from "../support/api.ts";
import { serve } from "../support/cli.ts";
import { chain } from "../support/protocols.ts";
import { sweepsOf, TONE } from "../support/sweeps.ts";

async function withExperiment<T>(runs: number, work: (given) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "consort-bench-"));
  const server = await serve(folder);
  try {
    const api = apiOf(() => server);
    await api.ok("PUT", "/v1/connections/fake", { type: "scripted", rules: [{ reply: "Scripted." }] });
    const sweeps = sweepsOf(api);
    const name = await sweeps.define(chain(["a"]), { factors: TONE, replicates: runs / 2 });
    const residentMb = async () =>
      Math.round(/VmRSS:\s*(\d+)/.exec(await readFile(`/proc/${server.child.pid}/status`, "utf8"))[1] / 1024);
    return await work({ api, sweeps, name, residentMb });
  } finally {
    await server.stop();
    await rm(folder, { recursive: true, force: true });
  }
}

function wholeSweep(runs: number) {
  return withExperiment(runs, async ({ api, sweeps, name, residentMb }) => {
    const started = performance.now();
    let sweep = await sweeps.start(name);
    const memory: number[] = [];
    while (sweep.status === "running") {
      sweep = await api.get(`/v1/sweeps/${sweep.id}?wait=1`);
      while (memory.length < Math.floor((4 * sweep.finished) / runs)) memory.push(await residentMb());
    }
    if (sweep.finished - sweep.failed !== runs) throw new Error(`The sweep ended ${JSON.stringify(sweep)}`);
    return {
      runs,
      msPerRun: Number(((performance.now() - started) / runs).toFixed(1)),
      residentMbByQuarter: memory.join(" "),
    };
  });
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
console.table([await wholeSweep(500), await wholeSweep(5000)]);
await withExperiment(100_000, async ({ sweeps, name }) => {
  const started = performance.now();
  const { total } = await sweeps.start(name);
  console.log(`Starting a sweep of ${total} took ${Math.round(performance.now() - started)} ms`);
});
