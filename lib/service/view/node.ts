import { z } from "zod";
import { Refusal } from "../../base/refusal.ts";
import { countsForStatus, nodeStatus } from "../../engine/run/account.ts";
import type { RunPlatform } from "../../engine/run/kind.ts";
import { readSpec } from "../../engine/run/spec.ts";
import { summaryOf } from "../../engine/run/summary.ts";
import { briefTurn, leadingTurn } from "../../engine/strategy/turns.ts";
import type { Storage } from "../../platform/platform.ts";
import { agentOf, labelOf, nodeOf } from "../../protocol/agent.ts";
import { criticOutcomeSchema, type Dated, lastOf } from "../../store/entries.ts";
import { finishSchema } from "../../store/finish.ts";
import { readNodeJournals, statusAfter } from "../../store/journal.ts";
import type { RunRecord } from "../../store/runs.ts";
import { nodeStatusSchema } from "../../store/summaries.ts";
import { addUsage, NO_USAGE, usageSchema } from "../../store/usage.ts";

export const nodeSchema = z
  .object({
    id: z.string(),
    type: z.enum(["agent", "script", "score", "tool", "protocol"]),
    label: z.string(),
    status: nodeStatusSchema,
    model: z.string().nullable(),
    system: z.string().nullable(),
    prompt: z
      .string()
      .nullable()
      .describe("What the first attempt was sent: for a supervisor's brief, or a peer's latest ask"),
    output: z.string().nullable(),
    fields: z.record(z.string(), z.unknown()),
    caveats: z.array(z.string()),
    logs: z.array(z.string()).describe("What a script printed, or which version was scored"),
    unresolved: z.array(z.string()).describe("References that turned out empty"),
    attempts: z.number().int(),
    critic: criticOutcomeSchema.nullable(),
    runner: z.string().optional().describe("The runner that reported its result, if one did"),
    finish: finishSchema.optional().describe("Set if it ended with that tool"),
    error: z.object({ code: z.string(), message: z.string() }).nullable(),
    usage: usageSchema,
    scripted: z.boolean(),
  })
  .meta({ id: "Node" });

export async function journalsOfNode(storage: Storage, run: RunRecord, id: string): Promise<Map<string, Dated[]>> {
  if (run.backlog) {
    const journals = await readNodeJournals(storage, run.id, id);
    if (journals.size === 0) throw new Refusal("not_found", `${run.id} has begun no story "${id}"`);
    return journals;
  }
  const { protocol } = await readSpec(storage, run.spec);
  if (!Object.hasOwn(protocol.nodes, id)) {
    throw new Refusal("not_found", `${run.id} has no node "${id}"; it has ${Object.keys(protocol.nodes).join(", ")}`);
  }
  return readNodeJournals(storage, run.id, id);
}

type Node = z.infer<typeof nodeSchema>;

/** A story shows its latest turn. Its status is the story's. */
async function identityOf(
  platform: RunPlatform,
  run: RunRecord,
  id: string,
  entries: Dated[],
): Promise<Pick<Node, "type" | "label" | "model"> & Partial<Node>> {
  if (run.backlog) {
    const status = (await summaryOf(platform, run)).nodes[id]?.status;
    return { type: "agent", label: id, model: lastOf(entries, "prompt")?.model ?? null, ...(status && { status }) };
  }
  const { protocol } = await readSpec(platform, run.spec);
  const { type } = nodeOf(protocol, id);
  return { type, label: labelOf(protocol, id), model: type === "agent" ? agentOf(protocol, id).model : null };
}

export async function viewNode(platform: RunPlatform, run: RunRecord, id: string): Promise<Node> {
  const journals = await journalsOfNode(platform, run, id);
  const turn = leadingTurn(id, journals.keys());
  const counted = (journals.get(turn ?? id) ?? []).filter((entry) => countsForStatus(run, entry));
  const last = counted.at(-1);
  const attempts = counted.filter((entry) => entry.type === "prompt").filter((prompt) => prompt.role === "agent");
  const [opening] = journals.get(briefTurn(id))?.filter((entry) => entry.type === "prompt") ?? attempts;
  const replies = [...journals.values()].flat().filter((entry) => entry.type === "reply");
  const result = turn === briefTurn(id) ? undefined : lastOf(counted, "result");
  const verdict = lastOf(counted, "verdict");
  return {
    id,
    status: nodeStatus(run, turn, last && statusAfter(last)),
    ...(await identityOf(platform, run, id, counted)),
    system: opening?.system ?? null,
    prompt: opening?.prompt ?? null,
    output: result?.text ?? null,
    fields: result?.fields ?? {},
    caveats: [...new Set([...(result?.caveats ?? []), ...replies.flatMap((reply) => reply.caveats ?? [])])],
    logs: result?.logs ?? [],
    unresolved: opening?.unresolved ?? [],
    attempts: attempts.length + counted.filter((entry) => entry.type === "computing").length,
    critic:
      result?.critic ?? (verdict ? { approved: verdict.approved, forced: false, feedback: verdict.feedback } : null),
    runner: result?.runner,
    finish: result?.finish,
    error: last?.type === "failure" ? { code: last.code, message: last.message } : null,
    usage: replies.map((reply) => reply.usage).reduce(addUsage, NO_USAGE),
    scripted: replies.some((reply) => reply.scripted),
  };
}
