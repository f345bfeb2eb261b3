import { z } from "zod";
import { countsForStatus } from "../../engine/run/account.ts";
import { idOf, type ViewedRun } from "../../engine/run/child-run.ts";
import type { RunPlatform } from "../../engine/run/kind.ts";

export const messageSchema = z
  .object({
    messageId: z.string(),
    sequence: z.number().int().describe("Never changes. A message that has not been sent, or never is, leaves a gap"),
    from: z.string().describe("A node's id, or `user`"),
    to: z.string(),
    turn: z.string().optional().describe("The pass or the item that it belongs to, such as `worker:item-0042`"),
    state: z
      .enum(["completed", "rejected", "failed", "cancelled"])
      .optional()
      .describe("On a report or a peer's reply"),
    parts: z.array(z.object({ text: z.string() })),
    createdAt: z.string(),
  })
  .meta({ id: "Message" });
export type Message = z.infer<typeof messageSchema>;

export const sequencesSchema = z
  .string()
  .max(2000)
  .refine(
    (text) => /^\d{1,15}(-\d{1,15})?(,\d{1,15}(-\d{1,15})?)*$/.test(text),
    "must be numbers and ranges, such as 1-4,7",
  );

/** A message that `except` names is not even read. */
export async function* transcriptOf(
  platform: RunPlatform,
  run: ViewedRun,
  after: number,
  except?: string,
): AsyncGenerator<Message> {
  const ranges = except?.split(",").map((range) => range.split("-").map(Number)) ?? [];
  const items = await (await platform.kindOf(run)).transcript(platform, run);
  for (const [index, { from, to, turn, content, sequence = index + 1 }] of items.entries()) {
    if (sequence <= after) continue;
    if (ranges.some(([first = 0, last = first]) => first <= sequence && sequence <= last)) continue;
    const sent = await content();
    if (!sent || !countsForStatus(run, sent)) continue;
    const { state, text, at: createdAt } = sent;
    yield { messageId: `${idOf(run)}-${sequence}`, sequence, from, to, turn, state, parts: [{ text }], createdAt };
  }
}
