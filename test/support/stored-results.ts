import pMap from "p-map";
import { readPlan } from "../../lib/experiment/plan.ts";
import type { Storage } from "../../lib/platform/platform.ts";
import { writeBody } from "../../lib/store/body.ts";
import { getExperimentRecord } from "../../lib/store/experiments.ts";
import { KEYS } from "../../lib/store/layout.ts";
import { replicatePosition } from "../../lib/store/results.ts";

const RUNTIME = { costUsd: 0.001, inputTokens: 9, outputTokens: 3, modelCalls: 1, criticRejections: 0 };

/**
 * Stores results as the first release did, for every cell and case up to this many replicates. The nth answers "yes"
 * unless 4 divides n, and every tenth is too large for its item. Returns how many there are.
 */
export async function storeReleasedResults(storage: Storage, name: string, replicates: number): Promise<number> {
  const { cells, cases } = await readPlan(storage, (await getExperimentRecord(storage, name)).plan);
  const total = cells.length * cases.length * replicates;
  async function store(n: number) {
    const cell = cells[n % cells.length];
    const given = cases[Math.floor(n / cells.length) % cases.length];
    const replicate = 1 + Math.floor(n / (cells.length * cases.length));
    const identity = { fingerprint: cell.fingerprint, caseHash: given.hash, replicate };
    const output = `${n % 4 ? "yes" : "no"} ${n}`.padEnd(n % 10 ? 400 : 33_000, ".");
    const runtime = { ...RUNTIME, durationSeconds: 1 + (n % 97) / 100 };
    const observation = { output, answerer: "a", fields: { a: {} }, runtime, row: given.row };
    await storage.table.create({
      ...KEYS.result(name, replicatePosition(identity)),
      format: 1,
      ...identity,
      cell: cell.label,
      levels: Object.entries(cell.levels),
      case: given.id,
      runId: `run_${((BigInt(n) * 0x9e3779b97f4a7c15f39cc061n) % 2n ** 96n).toString(16).padStart(24, "0")}`,
      sweepId: `swp_${"0".repeat(24)}`,
      status: "completed",
      costUsd: RUNTIME.costUsd,
      scripted: false,
      metRemovedEdge: false,
      judged: {},
      observation: await writeBody(storage.blobs, ["experiment", name], observation),
    });
  }
  await pMap(Array(total).keys(), store, { concurrency: 8 });
  return total;
}

/** For a client that doesn't wait out a 503 by itself. */
export async function onceReady<T extends { status: number }>(send: () => Promise<T>): Promise<T> {
  for (;;) {
    const reply = await send();
    if (reply.status !== 503) return reply;
  }
}
