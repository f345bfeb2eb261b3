// Times registering a CSV and accepting a stage over it, at 10 and 100 MB, through the built CLI and `consort serve`.
import { createWriteStream } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import "../support/offline.ts";
import { apiOf } from "../support/api.ts";
import { cli, serve } from "../support/cli.ts";
import { accept, IMPUTE, transform } from "../support/data-team.ts";

const REPEATS = 3;

/** Twenty columns of numbers and words that don't compress away; a tenth of `x` is blank. */
function* csvOf(megabytes: number) {
  let seed = 1;
  const random = () => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  };
  const numbers = Array.from({ length: 16 }, (_, index) => `n${index}`);
  yield `id,x,word,${numbers},y\n`;
  for (let row = 0, bytes = 0; bytes < megabytes * 2 ** 20; ) {
    const lines = Array.from({ length: 1000 }, () => {
      const x = random() < 0.1 ? "" : (random() * 100).toFixed(2);
      return `${row++},${x},w${Math.floor(random() * 50)},${numbers.map(() => random().toFixed(4))},${Number(random() < 0.3)}\n`;
    }).join("");
    bytes += lines.length;
    yield lines;
  }
}

async function timed<T>(work: Promise<T>): Promise<[T, number]> {
  const started = performance.now();
  return [await work, (performance.now() - started) / 1000];
}

async function measure(megabytes: number) {
  const folder = await mkdtemp(join(tmpdir(), "consort-bench-"));
  await pipeline(csvOf(megabytes), createWriteStream(join(folder, "table.csv")));
  const server = await serve(join(folder, ".consort"));
  try {
    const api = apiOf(() => server);
    const rules = [
      { toolCalls: [transform(IMPUTE), accept()] },
      { when: { toolResult: '"accepted"' }, reply: "Done." },
    ];
    await api.ok("PUT", "/v1/connections/fake", { type: "scripted", rules });
    const add = ["dataset", "add", "table", "table.csv", "--target", "y", "--id-column", "id", "--test-size", "0.3"];
    const samples = [];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      const [added, register] = await timed(cli(add, { cwd: folder }));
      if (added.code !== 0) throw new Error(added.stderr);
      const [run, stage] = await timed(
        api.run({ nodes: { a: { prompt: "Clean.", datasets: ["table"], stage: "dc" } } }),
      );
      if (run.status !== "completed") throw new Error(run.error.message);
      samples.push({ register, stage });
    }
    const median = (name: string) =>
      Number(
        samples
          .map((sample) => sample[name])
          .sort((a, b) => a - b)[1]
          .toFixed(2),
      );
    // Linux keeps a process's peak resident size.
    const peakKb = /VmHWM:\s*(\d+)/.exec(await readFile(`/proc/${server.child.pid}/status`, "utf8"))[1];
    return {
      megabytes,
      registerSeconds: median("register"),
      stageSeconds: median("stage"),
      peakMb: Math.round(peakKb / 1024),
    };
  } finally {
    await server.stop();
    await rm(folder, { recursive: true, force: true });
  }
}

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, medians of ${REPEATS}`);
console.table([await measure(10), await measure(100)]);
