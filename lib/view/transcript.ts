import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { readSpec } from "../run/spec.ts";
import { countsForStatus } from "../run/summary.ts";
import type { RunRecord } from "../store/runs.ts";
import { STRATEGIES } from "../strategy/index.ts";
import { headsByTurn } from "../strategy/turns.ts";

export const messageSchema = z
  .object({
    messageId: z.string(),
    sequence: z.number().int().describe("Never changes. A worker that hasn't reported leaves a gap"),
    from: z.string().describe("A node's id, or `user`"),
    to: z.string(),
    state: z
      .enum(["completed", "rejected", "failed", "cancelled"])
      .optional()
      .describe("On a report or a peer's reply"),
    parts: z.array(z.object({ text: z.string() })),
    createdAt: z.string(),
  })
  .meta({ id: "Message" });
export type Message = z.infer<typeof messageSchema>;

export async function* transcriptOf(storage: Storage, run: RunRecord, after: number): AsyncGenerator<Message> {
  const { protocol } = await readSpec(storage, run.spec);
  const begun = new Set((await headsByTurn(storage, run.id)).keys());
  const endedAt = run.status === "cancelled" || run.status === "limit_reached" ? run.stoppedAt : undefined;
  const slots = await STRATEGIES[protocol.strategy].transcript({ storage, runId: run.id, protocol, begun, endedAt });
  for (const [index, { from, to, content }] of slots.slice(after).entries()) {
    const sent = await content();
    if (!sent || !countsForStatus(run, sent)) continue;
    const sequence = after + index + 1;
    const { state, text, at: createdAt } = sent;
    yield { messageId: `${run.id}-${sequence}`, sequence, from, to, state, parts: [{ text }], createdAt };
  }
}
