// Times each request about an experiment of 10,000 and of 100,000 results that the first release stored, a tenth of them
// over 32 KB. Each stage has a new process, so it starts with nothing cached, and its peak memory is its own.
import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import "../support/offline.ts";
import { apiOf } from "../support/api.ts";
import { addDataset } from "../support/datasets.ts";
import { startLocalDeployment } from "../support/deployment.ts";
import { chain } from "../support/protocols.ts";
import { storeReleasedResults } from "../support/stored-results.ts";
import { sweepsOf } from "../support/sweeps.ts";
import { tableMeter } from "../support/table-meter.ts";

const PATH = "/v1/experiments/big";
const LEVELS = ["a", "b", "c", "d"];
const designWith = (Yes: object, levels = LEVELS) => ({
  protocol: "big",
  factors: { tone: { levels, bind: ["nodes.a.prompt"] } },
  cases: { dataset: "cases", id: "id" },
  metrics: { Yes },
});
const CONTAINS = { contains: { column: "word" } };

const STAGES = {
  async store({ api, deployment, size }) {
    const rows = Array.from({ length: size / LEVELS.length }, (_, n) => `c${n},yes`);
    await addDataset(api, "cases", `id,word\n${rows.join("\n")}\n`);
    await api.ok("PUT", "/v1/connections/fake", { type: "scripted", rules: [{ reply: "yes" }] });
    await api.publish({ ...chain(["a"]), name: "big" });
    await api.ok("PUT", PATH, designWith(CONTAINS));
    await storeReleasedResults(deployment.platform, "big", 1);
  },
  first: ({ timed }) => timed("The first page, and the snapshot that it waits for", "GET", "/results"),
  async read({ timed }) {
    await timed("The design, in a new process", "GET", "");
    await timed("The design again", "GET", "");
    await timed("A page of 100", "GET", "/results");
    await timed("A page that a filter leaves empty", "GET", "/results?sweep=swp_none");
  },
  analyse: ({ timed }) => timed("The analysis, in a new process", "GET", "/analysis"),
  async pattern({ api, timed }) {
    await api.ok("PUT", PATH, designWith({ matches: "^yes \\d+" }));
    await timed("A page after a new pattern", "GET", "/results");
  },
  async script({ api, timed, size }) {
    // It takes minutes at the larger size.
    if (size > 10_000) return;
    await api.ok("PUT", PATH, designWith({ code: "function main({ text, row }) { return text.includes(row.word) }" }));
    await timed("A page after a new script", "GET", "/results");
  },
  async sweep({ api, timed }) {
    await timed("Putting a design that leaves 3 in 4 stale", "PUT", "", designWith(CONTAINS, ["a", "x", "y", "z"]));
    await sweepsOf(api).wait((await timed("Starting a sweep", "POST", "/sweeps", { maxRuns: 1 })).id);
  },
  async delete({ deployment, timed }) {
    const started = performance.now();
    await timed("Deleting", "DELETE", "");
    while (await deployment.backend.isBusy()) await sleep(50);
    console.log(`  all was removed after ${Math.round(performance.now() - started)} ms`);
  },
};

async function runStage(stage: string, folder: string, size: number) {
  const { options, measure } = tableMeter();
  const deployment = await startLocalDeployment({ folder, ...options });
  const api = apiOf(() => deployment);
  async function timed(what: string, method: string, path: string, body?: object) {
    const [started, cpu, tries] = [performance.now(), process.cpuUsage(), []];
    do tries.push(await measure(() => api.send(method, PATH + path, body)));
    while (tries.at(-1).reply.status === 503);
    const { reply } = tries.at(-1);
    if (reply.status >= 300) throw new Error(reply.text);
    const most = (key: string) => Math.max(...tries.map((each) => each[key]));
    const cost = `requests ${tries.length}, each with at most ${most("calls")} table calls and ${most("answers")} answers`;
    const memory = `peak ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`;
    const { user, system } = process.cpuUsage(cpu);
    const time = `${Math.round(performance.now() - started)} ms, ${Math.round((user + system) / 1000)} ms of CPU`;
    console.log(`${what}: ${time}; ${cost}; ${memory}`);
    return reply.body;
  }
  await STAGES[stage]({ api, deployment, size, timed });
  await deployment.close();
}

const [first, ...rest] = process.argv.slice(2);
if (first in STAGES) await runStage(first, rest[0], Number(rest[1]));
else {
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
  for (const size of first ? [first] : ["10000", "100000"]) {
    console.log(`\n${size} results`);
    const folder = await mkdtemp(join(tmpdir(), "consort-bench-"));
    try {
      for (const stage of Object.keys(STAGES)) {
        execFileSync(process.execPath, [...process.execArgv, process.argv[1], stage, folder, size], {
          stdio: "inherit",
        });
      }
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }
}
