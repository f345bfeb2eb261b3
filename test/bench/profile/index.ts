// Where the time of `consort serve` goes, in the workloads of the comparison with LangGraph.
import "../../support/offline.ts";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { serve } from "../../support/cli.ts";
import { openArena } from "../langgraph/arena.ts";
import { consortAt } from "../langgraph/contenders.ts";
import { WARM_UP_CALLS } from "../langgraph/race.ts";
import { sum } from "../langgraph/tables.ts";
import { chainOf, mapOf, teamOf, type Workload } from "../langgraph/workload.ts";
import { type Parts, sharesOf } from "./parts.ts";

const PROBE = new URL("probe.js", import.meta.url).href;
const PROFILED_CALLS = 3000;

/** Libraries that several parts use, such as zod, count towards their caller. */
const PARTS: Parts = {
  "The table and the records": /libsql|util-dynamodb|^lib\/(store|platform\/local\/(item|batches|sqlite))/,
  "The provider's library, and its stream": /@ai-sdk|eventsource-parser|webstreams|internal\/deps\/undici/,
  "The rest of a model call": /node_modules\/undici|genai-prices|^lib\/(providers|base\/http)/,
  "The engine, and assembling prompts": /^lib\/(engine|protocol)/,
  "The state machine": /aws-local-stepfunctions|jsonpath|^lib\/platform\/local\/workflows/,
  "The HTTP API": /^(functions\/api|lib\/service|lib\/hosts\/local\/gateway|node:_http)/,
  "Garbage collection": /^\(garbage collector\)$/,
};

const arena = await openArena();

async function profile(workload: Workload, runsAtOnce = 1): Promise<Record<string, number>> {
  const file = join(await arena.folder(), "profile.json");
  const server = await serve(await arena.folder(), { NODE_OPTIONS: `--import=${PROBE}`, PROFILE_FILE: file });
  const consort = consortAt(server, arena.modelUrl);
  async function makeCalls(count: number) {
    for (let calls = 0; calls < count; calls += runsAtOnce * sum(workload.widths)) {
      await Promise.all(Array.from({ length: runsAtOnce }, () => consort.run(workload.name)));
    }
  }
  async function toggleProfiler() {
    server.child.kill("SIGUSR2");
    await once(server.child.stderr, "data");
  }
  try {
    await consort.define(workload);
    await arena.resetModel(workload);
    await makeCalls(WARM_UP_CALLS);
    await toggleProfiler();
    await makeCalls(PROFILED_CALLS);
    await toggleProfiler();
  } finally {
    await server.stop();
  }
  return sharesOf(JSON.parse(await readFile(file, "utf8")), PARTS);
}

try {
  const shares = Object.entries({
    "Chain of 100": await profile(chainOf(100)),
    "40 workers": await profile(teamOf(40, 0)),
    "Map of 1,000": await profile(mapOf(1000)),
    "200 runs": await profile(chainOf(3), 200),
  });
  const rowOf = (part: string) => Object.fromEntries(shares.map(([name, percents]) => [name, percents[part]]));
  console.table(Object.fromEntries(Object.keys(shares[0][1]).map((part) => [part, rowOf(part)])));
} finally {
  await arena.close();
}
