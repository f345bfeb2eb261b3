import { z } from "zod";
import { countsForStatus } from "../../engine/run/account.ts";
import type { RunPlatform } from "../../engine/run/kind.ts";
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

export const sequencesSchema = z
  .string()
  .max(2000)
  .regex(/^\d{1,8}(-\d{1,8})?(,\d{1,8}(-\d{1,8})?)*$/, "must be numbers and ranges, such as 1-4,7");

/** A message that `except` names is not even read. */
export async function* transcriptOf(
  platform: RunPlatform,
  run: RunRecord,
  after: number,
  except?: string,
): AsyncGenerator<Message> {
  const ranges = except?.split(",").map((range) => range.split("-").map(Number)) ?? [];
  const items = await (await platform.kindOf(run)).transcript(platform, run);
  for (const [index, { from, to, content }] of items.slice(after).entries()) {
    const sequence = after + index + 1;
    if (ranges.some(([first = 0, last = first]) => first <= sequence && sequence <= last)) continue;
    const sent = await content();
    if (!sent || !countsForStatus(run, sent)) continue;
    const { state, text, at: createdAt } = sent;
    yield { messageId: `${run.id}-${sequence}`, sequence, from, to, state, parts: [{ text }], createdAt };
  }
}
