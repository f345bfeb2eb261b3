import { z } from "zod";

const replaySchema = z.object({
  reasoning: z.array(
    z.object({
      text: z.string(),
      /** The provider's signature, or its encrypted stand-in for the text. */
      metadata: z.record(z.string(), z.record(z.string(), z.json().optional())),
      /** How many of the reply's tool calls came before this block: providers check the order too. */
      afterCalls: z.number(),
    }),
  ),
  /** Gemini signs its tool calls instead of its reasoning. By tool call id. */
  thoughtSignatures: z.record(z.string(), z.string()),
});

export type Replay = z.infer<typeof replaySchema>;

export function encodeReplay(replay: Replay): string | undefined {
  const isEmpty = replay.reasoning.length === 0 && Object.keys(replay.thoughtSignatures).length === 0;
  return isEmpty ? undefined : JSON.stringify(replay);
}

export function decodeReplay(text: string | undefined): Replay {
  return text === undefined ? { reasoning: [], thoughtSignatures: {} } : replaySchema.parse(JSON.parse(text));
}
