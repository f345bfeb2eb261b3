import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { bodySchema, isDelta, readBody, writeBody } from "./body.ts";
import { KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import { changeRecord, formatOf, formatSchema, getRecord, queryRecords } from "./record.ts";
import { storedTableSchema } from "./tables.ts";

// A slot is one item, so its scratch, its versions and its HEAD change together. A slot that nobody has written to
// has no item, and reads as its dataset.

/** What a version is, and how it was made. */
export const manifestSchema = z.object({
  table: storedTableSchema,
  sql: z.array(z.string()),
  splitByAgent: z.boolean(),
});
export type Manifest = z.infer<typeof manifestSchema>;

const versionSchema = z.object({
  id: z.string(),
  name: z.string(),
  stage: z.string(),
  parent: z.string(),
  node: z.string(),
  rows: z.number(),
  columns: z.number(),
  createdAt: z.string(),
  manifest: bodySchema,
});
export type StoredVersion = z.infer<typeof versionSchema>;

export const slotStateSchema = z.object({
  /** In order of acceptance, so the last is HEAD. */
  versions: z.array(versionSchema),
  scratch: z.object({ node: z.string(), stage: z.string(), parent: z.string(), manifest: bodySchema }).optional(),
  /** The latest tool calls that changed the slot, with the result that each returned, so that a replay changes nothing. */
  applied: z.array(z.object({ call: z.string(), told: z.string().optional() })),
});
export type SlotState = z.infer<typeof slotStateSchema>;

const recordSchema = z.object({ format: formatSchema, key: z.string(), state: bodySchema });

export const EMPTY_SLOT: SlotState = { versions: [], applied: [] };

/** How many call ids a slot remembers. Far more than could run between a call and its duplicate delivery. */
const REMEMBERED_CALLS = 200;

/** Only the latest call's result is kept, since earlier ones are already in the journal. */
export function withApplied(state: SlotState, latest: SlotState["applied"][number]): SlotState {
  const remembered = state.applied.slice(1 - REMEMBERED_CALLS).map(({ call }) => ({ call }));
  return { ...state, applied: [...remembered, latest] };
}

export function writeManifest(
  { blobs }: Storage,
  runId: string,
  manifest: Manifest,
): Promise<StoredVersion["manifest"]> {
  return writeBody(blobs, ["run", runId], manifest, 0);
}

export function readManifest({ blobs }: Storage, body: StoredVersion["manifest"]): Promise<Manifest> {
  return readBody(blobs, body, manifestSchema);
}

export async function readSlot({ table, blobs }: Storage, runId: string, key: string): Promise<SlotState> {
  const record = await getRecord(table, KEYS.slot(runId, key), recordSchema);
  return record ? readBody(blobs, record.state, slotStateSchema) : EMPTY_SLOT;
}

/** The slots that have been written to, by key. */
export async function readSlots({ table, blobs }: Storage, runId: string): Promise<Map<string, SlotState>> {
  const slots = new Map<string, SlotState>();
  const range = { partition: PARTITIONS.run(runId), prefix: PREFIXES.slots };
  for await (const { key, state } of queryRecords(table, range, recordSchema)) {
    slots.set(key, await readBody(blobs, state, slotStateSchema));
  }
  return slots;
}

/** `edit` returns undefined to leave the slot alone. */
export async function changeSlot(
  { table, blobs }: Storage,
  runId: string,
  key: string,
  edit: (state: SlotState) => Promise<SlotState | undefined>,
): Promise<void> {
  await changeRecord(table, KEYS.slot(runId, key), recordSchema, async (record) => {
    const state = await edit(record ? await readBody(blobs, record.state, slotStateSchema) : EMPTY_SLOT);
    const body = state && (await writeBody(blobs, ["run", runId], state, undefined, record?.state));
    return body === undefined ? undefined : { format: formatOf(isDelta(body)), key, state: body };
  });
}
