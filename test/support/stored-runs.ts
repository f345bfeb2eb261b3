import type { Table } from "../../lib/platform/table.ts";
import type { RunRecord } from "../../lib/store/runs.ts";

const TOKENS = { inputTokens: 0, outputTokens: 0, cacheReadTokens: 0, cacheWriteTokens: 0, reasoningTokens: 0 };
const SUMMARY = { output: "", fields: {}, nodes: {}, usage: { modelCalls: 0, ...TOKENS, costUsd: 0 }, scripted: false };

/** A settled run that was made `n` seconds into 2025. It can be listed and deleted, but has no spec to run. */
export function runNumbered(n: number, fields: Partial<RunRecord> = {}): RunRecord {
  return {
    format: 1,
    id: `run_${n.toString(16).padStart(24, "0")}`,
    protocol: "stored",
    revision: 1,
    spec: "{}",
    requestHash: "",
    tags: [],
    status: "completed",
    epoch: 1,
    round: 0,
    deaths: 0,
    createdAt: new Date(Date.UTC(2025, 0, 1, 0, 0, n)).toISOString(),
    createdBy: { type: "key", id: "admin", name: "admin" },
    summary: JSON.stringify(SUMMARY),
    ...fields,
  };
}

/** The one item that the first release writes for a run. */
export function storeAsReleased(table: Table, run: RunRecord) {
  const indexed = { created: `${run.createdAt}#${run.id}`, kind: "run", owner: `protocol#${run.protocol}` };
  return table.overwrite({ ...run, ...indexed, pk: `run#${run.id}`, sk: "run" });
}
