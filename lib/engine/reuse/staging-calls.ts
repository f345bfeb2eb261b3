import { z } from "zod";
import type { Storage } from "../../platform/platform.ts";
import { parseJsonObject } from "../../providers/model/json-object.ts";
import { readBody } from "../../store/body.ts";
import { type Dated, type EntryOf, lastOf } from "../../store/entries.ts";

/** What the staging tools answer when they have acted on a slot. */
const resultSchema = z
  .object({
    slot: z.string(),
    scratchOfStage: z.string().optional(),
    builtOn: z.string().optional(),
    accepted: z.string().optional(),
    alreadyAccepted: z.string().optional(),
    discarded: z.boolean().optional(),
  })
  .refine(({ builtOn, accepted, alreadyAccepted, discarded }) => builtOn ?? accepted ?? alreadyAccepted ?? discarded);

/** `sql` is set for a transform. */
export type StagingCall = z.infer<typeof resultSchema> & { sql?: string };

/** The calls that acted on a slot, of those whose results are in `segment`, a part of the journal. */
export async function stagingCalls(
  { blobs }: Storage,
  journal: readonly Dated[],
  segment: readonly Dated[],
): Promise<StagingCall[]> {
  const tools = lastOf(journal, "tools")?.tools.filter(({ source }) => "workspace" in source) ?? [];
  const replies = journal.filter((entry) => entry.type === "reply");
  const results = segment.filter((entry): entry is Dated<EntryOf<"tool_result">> => entry.type === "tool_result");
  const calls: StagingCall[] = [];
  for (const { reply, index, text, whole, isError } of results) {
    const call = replies[reply - 1]?.toolCalls?.[index];
    if (isError || !call || !tools.some(({ name }) => name === call.name)) continue;
    const { data } = resultSchema.safeParse(parseJsonObject(whole ? await readBody(blobs, whole, z.string()) : text));
    const { data: sql } = z.string().safeParse(parseJsonObject(call.arguments)?.sql);
    if (data) calls.push({ ...data, sql });
  }
  return calls;
}
