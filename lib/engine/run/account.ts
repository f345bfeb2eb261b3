import { z } from "zod";
import { type PageSummary, retrySchema } from "../../store/journal.ts";
import { remainingStoriesSchema, storyOutcomeSchema } from "../../store/outcomes.ts";
import type { RunRecord } from "../../store/runs.ts";
import { addUsage, NO_USAGE, usageSchema } from "../../store/usage.ts";
import { briefTurn, nodeOfTurn } from "../strategy/turns.ts";
import { isActive } from "../turn/watch.ts";

// The terms in which any run, of a protocol or of a backlog, is accounted for.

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
  parks: z.array(z.string()).optional().describe("The ids of the parks that it opened, if any"),
  stories: z.array(storyOutcomeSchema).optional().describe("For a backlog's run: how each story ended, in order"),
  left: remainingStoriesSchema.optional().describe("For a backlog's run: the stories that it could not take"),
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
  status: PageSummary["status"] | undefined,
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

export function totalsOf(heads: PageSummary[]): Pick<Summary, "usage" | "scripted"> {
  const usage = heads.map((head) => head.usage ?? NO_USAGE).reduce(addUsage, NO_USAGE);
  return { usage, scripted: heads.some((head) => head.scripted) };
}
