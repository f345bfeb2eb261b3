import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { walkOrder } from "../protocol/graph.ts";
import { outputSources, runFields } from "../protocol/outputs.ts";
import { readBody, writeBody } from "../store/body.ts";
import { listPageHeads, type PageHead } from "../store/journal.ts";
import { FOLDERS } from "../store/layout.ts";
import { changeRunRecord, type RunRecord } from "../store/runs.ts";
import { addUsage, NO_USAGE, usageSchema } from "../store/usage.ts";
import { isActive } from "../turn/watch.ts";
import { readResults } from "./results.ts";
import { readSpec } from "./spec.ts";

export const nodeStatusSchema = z
  .enum(["pending", "running", "completed", "failed", "skipped", "cancelled"])
  .meta({ id: "NodeStatus" });
export type NodeStatus = z.infer<typeof nodeStatusSchema>;

/** What a run's journals add up to. */
export const summarySchema = z.object({
  output: z.string().nullable().describe("The final answer"),
  fields: z.record(z.string(), z.unknown()),
  nodes: z.record(z.string(), z.object({ status: nodeStatusSchema, usage: usageSchema })),
  usage: usageSchema,
  scripted: z.boolean().describe("True if a scripted connection, and not a model, gave any of the replies"),
});
export type Summary = z.infer<typeof summarySchema>;

/** A page that lands after a cancel is billed, but changes no status. */
export function countsForStatus(run: RunRecord, { at }: { at: string }): boolean {
  return run.status !== "cancelled" || at <= (run.stoppedAt ?? at);
}

/** `own` is how the node's journal stands, if it has one. */
export function nodeStatus(run: RunRecord, own: PageHead["status"] | undefined): NodeStatus {
  if (own === "completed" || own === "failed") return own;
  if (isActive(run)) return own ?? "pending";
  if (run.status === "paused") return "pending";
  if (own === undefined) return "skipped";
  return run.status === "failed" ? "failed" : "cancelled";
}

async function summarize(storage: Storage, run: RunRecord): Promise<Summary> {
  const { protocol } = await readSpec(storage, run.spec);
  const order = walkOrder(protocol);
  const heads = new Map<string, PageHead[]>(order.map((id) => [id, []]));
  for await (const head of listPageHeads(storage, run.id)) heads.get(head.turn)?.push(head);

  const nodes: Summary["nodes"] = {};
  for (const [id, own] of heads) {
    nodes[id] = {
      status: nodeStatus(run, own.findLast((head) => countsForStatus(run, head))?.status),
      usage: own.map((head) => head.usage ?? NO_USAGE).reduce(addUsage, NO_USAGE),
    };
  }

  const last = order.at(-1) ?? "";
  const results =
    run.status === "completed" ? await readResults(storage, run.id, [last, ...outputSources(protocol)]) : null;
  return {
    output: results?.get(last)?.text ?? null,
    fields: results ? runFields(protocol, (id) => results.get(id)?.fields) : {},
    nodes,
    usage: Object.values(nodes)
      .map((node) => node.usage)
      .reduce(addUsage, NO_USAGE),
    scripted: [...heads.values()].some((own) => own.some((head) => head.scripted)),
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
