// Gives `consort serve` the largest inputs that the limits allow, and reports how long each kept it from answering.
// Arguments narrow it to the inputs of those names.
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import "../../support/offline.ts";
import { apiOf } from "../../support/api.ts";
import { type Server, serve } from "../../support/cli.ts";
import { INPUTS, type Input } from "./inputs.ts";
import { startModel } from "./model.ts";

const PROBE = new URL("probe.js", import.meta.url).href;
const COLUMNS = { stallCpuMs: "stall, CPU ms", stallMs: "stall, wall ms", cpuMs: "all CPU ms", peakMb: "peak MB" };

async function readProbe({ child }: Server): Promise<Record<string, number>> {
  child.kill("SIGUSR2");
  for (;;) {
    const [text] = await once(child.stderr, "data");
    const [, json] = /^probe (.*)$/m.exec(text) ?? [];
    if (json) return JSON.parse(json);
  }
}

function printRow(label: string, cells: string[]): void {
  console.log(label.padEnd(64) + cells.map((cell) => cell.padStart(16)).join(""));
}

async function bench({ steps }: Input): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "consort-bench-"));
  const model = await startModel();
  const server = await serve(folder, { NODE_OPTIONS: `--import ${PROBE}` });
  async function measure<T>(label: string, work: () => Promise<T>): Promise<T> {
    await readProbe(server);
    const result = await work();
    const seen = await readProbe(server);
    printRow(
      label,
      Object.keys(COLUMNS).map((key) => seen[key].toFixed(0)),
    );
    return result;
  }
  try {
    const api = apiOf(() => server);
    await api.ok("PUT", "/v1/connections/fake", model.connection);
    await steps({ api, model, measure });
  } finally {
    await server.stop();
    await model.close();
    await rm(folder, { recursive: true, force: true });
  }
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(INPUTS);
const unknown = names.find((name) => !Object.hasOwn(INPUTS, name));
if (unknown) throw new Error(`There is no input "${unknown}"; there are ${Object.keys(INPUTS).join(", ")}`);
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
printRow("", Object.values(COLUMNS));
for (const name of names) await bench(INPUTS[name]);
