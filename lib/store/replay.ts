import { z } from "zod";

// What a provider needs back, unchanged, with the results of a reply's tool calls. A journal keeps it as JSON text.

/** The provider's signature, its encrypted stand-in for the text, or its id for the block. */
const metadata = z.record(z.string(), z.record(z.string(), z.json().optional()));

const blockSchema = z.union([
  z.object({ type: z.enum(["reasoning", "text"]), text: z.string(), metadata }),
  z.object({ type: z.literal("call") }),
]);
export type ReplayBlock = z.infer<typeof blockSchema>;

const fieldsSchema = z.record(z.string(), z.json());
const thoughtSignatures = z.record(z.string(), z.string());

/** Format 1 assumes that the text follows the first reasoning, and can't hold a server's own field names. */
const format1Schema = z.object({
  reasoning: z.array(z.object({ text: z.string(), metadata, afterCalls: z.number() })),
  thoughtSignatures,
});

const format2Schema = z.object({ blocks: z.array(blockSchema), fields: fieldsSchema, thoughtSignatures });

export type Replay = {
  /** The reply's blocks in order, which providers check too. The nth `call` stands for its nth tool call. */
  blocks: ReplayBlock[];
  /** The reasoning of a Chat Completions reply, by the server's own names. */
  fields: z.infer<typeof fieldsSchema>;
  /** Gemini signs its tool calls instead of its reasoning. By tool call id. */
  thoughtSignatures: Map<string, string>;
};

/** Undefined if the reply has no reasoning, and so nothing that its text and tool calls don't show. */
export function encodeReplay({ blocks, fields, thoughtSignatures: signatures }: Replay): string | undefined {
  const thoughtSignatures = Object.fromEntries(signatures);
  const reasoning: z.infer<typeof format1Schema>["reasoning"] = [];
  let afterCalls = 0;
  for (const block of blocks) {
    if (block.type === "call") afterCalls++;
    if (block.type === "reasoning") reasoning.push({ text: block.text, metadata: block.metadata, afterCalls });
  }
  const names = Object.keys(fields);
  if (reasoning.length + signatures.size + names.length === 0) return undefined;

  const order = blocks.map(({ type }) => type[0]).join("");
  const hasSignedText = blocks.some((block) => block.type === "text" && Object.keys(block.metadata).length > 0);
  const fitsFormat1 = /^r*(t?c[cr]*)$/.test(order) && !hasSignedText && names.every((it) => it === "reasoning_content");
  return JSON.stringify(fitsFormat1 ? { reasoning, thoughtSignatures } : { blocks, fields, thoughtSignatures });
}

/** `text` and `calls` are the reply's text, and how many tool calls it made. */
export function decodeReplay(stored: string | undefined, text: string, calls: number): Replay {
  const json = stored === undefined ? { reasoning: [], thoughtSignatures: {} } : JSON.parse(stored);
  const replay = z.union([format2Schema, format1Schema]).parse(json);
  const signatures = new Map(Object.entries(replay.thoughtSignatures));
  if ("blocks" in replay) return { ...replay, thoughtSignatures: signatures };

  const reasoningAfter = (count: number): ReplayBlock[] =>
    replay.reasoning
      .filter((block) => block.afterCalls === count)
      .map((block) => ({ type: "reasoning", text: block.text, metadata: block.metadata }));
  const blocks: ReplayBlock[] = [...reasoningAfter(0), { type: "text", text, metadata: {} }];
  for (let count = 1; count <= calls; count++) blocks.push({ type: "call" }, ...reasoningAfter(count));
  return { blocks, fields: {}, thoughtSignatures: signatures };
}

export function isFormat2Replay(stored: string | undefined): boolean {
  return stored !== undefined && format2Schema.safeParse(JSON.parse(stored)).success;
}
