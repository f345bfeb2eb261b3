import { z } from "zod";
import { countsForStatus } from "../../engine/run/account.ts";
import { readSpec } from "../../engine/run/spec.ts";
import { STRATEGIES } from "../../engine/strategy/index.ts";
import { type TranscriptItem, USER } from "../../engine/strategy/strategy.ts";
import { openingItem, outputItems } from "../../engine/strategy/transcript.ts";
import { inOrderBegun, pageSummariesByTurn } from "../../engine/strategy/turns.ts";
import type { Storage } from "../../platform/platform.ts";
import type { RunRecord } from "../../store/runs.ts";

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

async function slotsOf(storage: Storage, run: RunRecord): Promise<TranscriptItem[]> {
  const turns = await pageSummariesByTurn(storage, run.id);
  const past = { storage, runId: run.id, begun: new Set(turns.keys()) };
  if (run.backlog) {
    return inOrderBegun(turns).flatMap(([turn]) => [
      openingItem(past, turn),
      ...outputItems(past, turn, [USER], "report"),
    ]);
  }
  const { protocol } = await readSpec(storage, run.spec);
  const endedAt = run.status === "cancelled" || run.status === "limit_reached" ? run.stoppedAt : undefined;
  return STRATEGIES[protocol.strategy].transcript({ ...past, protocol, endedAt });
}

export const sequencesSchema = z
  .string()
  .max(2000)
  .regex(/^\d{1,8}(-\d{1,8})?(,\d{1,8}(-\d{1,8})?)*$/, "must be numbers and ranges, such as 1-4,7");

/** A message that `except` names is not even read. */
export async function* transcriptOf(
  storage: Storage,
  run: RunRecord,
  after: number,
  except?: string,
): AsyncGenerator<Message> {
  const ranges = except?.split(",").map((range) => range.split("-").map(Number)) ?? [];
  const slots = await slotsOf(storage, run);
  for (const [index, { from, to, content }] of slots.slice(after).entries()) {
    const sequence = after + index + 1;
    if (ranges.some(([first = 0, last = first]) => first <= sequence && sequence <= last)) continue;
    const sent = await content();
    if (!sent || !countsForStatus(run, sent)) continue;
    const { state, text, at: createdAt } = sent;
    yield { messageId: `${run.id}-${sequence}`, sequence, from, to, state, parts: [{ text }], createdAt };
  }
}
