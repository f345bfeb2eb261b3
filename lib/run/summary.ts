import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { walkOrder } from "../protocol/graph.ts";
import { answeringNode, outputSources, runFields } from "../protocol/outputs.ts";
import { readBody, writeBody } from "../store/body.ts";
import { type PageHead, retrySchema } from "../store/journal.ts";
import { FOLDERS } from "../store/layout.ts";
import { changeRunRecord, type RunRecord } from "../store/runs.ts";
import { addUsage, NO_USAGE, type Usage, usageSchema } from "../store/usage.ts";
import { readEndings } from "../strategy/results.ts";
import { briefTurn, headsByTurn, leadingTurn, nodeOfTurn } from "../strategy/turns.ts";
import { isActive } from "../turn/watch.ts";
import { readSpec } from "./spec.ts";

export const nodeStatusSchema = z
  .enum(["pending", "running", "completed", "failed", "skipped", "cancelled"])
  .meta({ id: "NodeStatus" });
export type NodeStatus = z.infer<typeof nodeStatusSchema>;

/** What a run's journals add up to. */
export const summarySchema = z.object({
  output: z.string().nullable().describe("The final answer"),
  fields: z.record(z.string(), z.unknown()),
  nodes: z.record(
    z.string(),
    z.object({
      status: nodeStatusSchema,
      usage: usageSchema,
      retry: retrySchema.optional().describe("Why its last call gave no reply"),
    }),
  ),
  usage: usageSchema,
  scripted: z.boolean().describe("True if a scripted connection, and not a model, gave any of the replies"),
});
export type Summary = z.infer<typeof summarySchema>;

/** A page that lands after a cancel is billed, but changes no status. */
export function countsForStatus(run: RunRecord, { at }: { at: string }): boolean {
  return run.status !== "cancelled" || at <= (run.stoppedAt ?? at);
}

/** `status` is how the node's leading turn stands, if it has begun one. */
export function nodeStatus(
  run: RunRecord,
  turn: string | undefined,
  status: PageHead["status"] | undefined,
): NodeStatus {
  // A supervisor that has given its brief still owes the final answer.
  const isBriefed = status === "completed" && turn !== undefined && turn === briefTurn(nodeOfTurn(turn));
  const own = isBriefed ? "running" : status;
  if (own === "completed" || own === "failed") return own;
  if (isActive(run)) return own ?? "pending";
  if (run.status === "paused") return "pending";
  if (own === undefined) return "skipped";
  return run.status === "failed" ? "failed" : "cancelled";
}

function usageOf(heads: PageHead[]): Usage {
  return heads.map((head) => head.usage ?? NO_USAGE).reduce(addUsage, NO_USAGE);
}

async function summarize(storage: Storage, run: RunRecord): Promise<Summary> {
  const { protocol } = await readSpec(storage, run.spec);
  const turns = await headsByTurn(storage, run.id);
  const turnsByNode = new Map<string, string[]>(walkOrder(protocol).map((id) => [id, []]));
  for (const turn of turns.keys()) turnsByNode.get(nodeOfTurn(turn))?.push(turn);

  const nodes: Summary["nodes"] = {};
  for (const [id, own] of turnsByNode) {
    const leading = leadingTurn(id, own);
    const last = turns.get(leading ?? id)?.findLast((head) => countsForStatus(run, head));
    nodes[id] = {
      status: nodeStatus(run, leading, last?.status),
      retry: isActive(run) ? last?.retry : undefined,
      usage: usageOf(own.flatMap((turn) => turns.get(turn) ?? [])),
    };
  }

  const answerer = answeringNode(protocol);
  const hasAnswer = run.status === "completed" || run.status === "limit_reached";
  const sources = [answerer, ...outputSources(protocol)].filter((id) => hasAnswer && nodes[id]?.status === "completed");
  const { outputs } = await readEndings(storage, run.id, sources, (id) => leadingTurn(id, turns.keys()) ?? id);
  const heads = [...turns.values()].flat();
  return {
    output: outputs.get(answerer)?.text ?? null,
    fields: hasAnswer ? runFields(protocol, (id) => outputs.get(id)?.fields) : {},
    nodes,
    usage: usageOf(heads),
    scripted: heads.some((head) => head.scripted),
  };
}

export function summaryOf(storage: Storage, run: RunRecord): Promise<Summary> {
  return run.summary ? readBody(storage.blobs, run.summary, summarySchema) : summarize(storage, run);
}

/** Keeps a stopped run's summary, so that showing or listing it reads no journal, and housekeeping lets it go. */
export function settleRun(storage: Storage, id: string): Promise<RunRecord | undefined> {
  return changeRunRecord(storage, id, async (run) => {
    if (isActive(run) || run.deleting) return undefined;
    return { ...run, summary: await writeBody(storage.blobs, FOLDERS.run(id), await summarize(storage, run)) };
  });
}
