import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { predecessors, successors, walkOrder } from "../protocol/graph.ts";
import type { Protocol } from "../protocol/schema.ts";
import { readResult } from "../run/results.ts";
import { readSpec } from "../run/spec.ts";
import { countsForStatus } from "../run/summary.ts";
import { lastOf } from "../store/entries.ts";
import { readEndPage } from "../store/journal.ts";
import type { RunRecord } from "../store/runs.ts";

export const messageSchema = z
  .object({
    messageId: z.string(),
    sequence: z.number().int(),
    from: z.string().describe("A node's id, or `user`"),
    to: z.string(),
    parts: z.array(z.object({ text: z.string() })),
    createdAt: z.string(),
  })
  .meta({ id: "Message" });
export type Message = z.infer<typeof messageSchema>;

const USER = "user";

type Handoff = { from: string; to: string };

/** Every message that a whole run would have. The order follows from the protocol, so sequence numbers never move. */
function handoffs(protocol: Protocol): Handoff[] {
  return walkOrder(protocol).flatMap((id) => {
    const receivers = successors(protocol, id);
    const sent = (receivers.length > 0 ? receivers : [USER]).map((to) => ({ from: id, to }));
    return predecessors(protocol, id).length > 0 ? sent : [{ from: USER, to: id }, ...sent];
  });
}

/** The user's message is the prompt that a first node was sent; a node's is its output. */
async function contentOf(
  storage: Storage,
  runId: string,
  { from, to }: Handoff,
): Promise<{ text: string; at: string } | undefined> {
  if (from !== USER) return readResult(storage, runId, from);
  const opening = lastOf(await readEndPage(storage, runId, to, "first"), "prompt");
  return opening && { text: opening.prompt, at: opening.at };
}

export async function* transcriptOf(storage: Storage, run: RunRecord, after: number): AsyncGenerator<Message> {
  const { protocol } = await readSpec(storage, run.spec);
  let sequence = after;
  for (const handoff of handoffs(protocol).slice(after)) {
    const content = await contentOf(storage, run.id, handoff);
    if (!content || !countsForStatus(run, content)) return;
    sequence++;
    yield {
      messageId: `${run.id}-${sequence}`,
      sequence,
      ...handoff,
      parts: [{ text: content.text }],
      createdAt: content.at,
    };
  }
}
