import { nodeOf } from "../../protocol/agent.ts";
import { predecessors, successors, walkOrder } from "../../protocol/graph.ts";
import { type TranscriptContext, type TranscriptItem, USER } from "./strategy.ts";
import { openingItem, outputItems } from "./transcript.ts";

export async function graphTranscript(context: TranscriptContext): Promise<TranscriptItem[]> {
  return walkOrder(context.protocol).flatMap((id) => {
    const receivers = successors(context.protocol, id);
    const sent = outputItems(context, id, receivers.length > 0 ? receivers : [USER], "handoff");
    const isPrompted = predecessors(context.protocol, id).length === 0 && nodeOf(context.protocol, id).type === "agent";
    return isPrompted ? [openingItem(context, id), ...sent] : sent;
  });
}
