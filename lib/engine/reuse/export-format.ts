import { z } from "zod";
import type { Body } from "../../store/body.ts";
import { peerMessageSchema } from "../../store/conversation.ts";
import { entrySchema, originSchema } from "../../store/entries.ts";
import { runErrorSchema, runStatusSchema, threadViewSchema } from "../../store/runs.ts";
import { manifestSchema, slotStateSchema } from "../../store/slots.ts";
import { summarySchema } from "../../store/summaries.ts";
import { hasNoFiles } from "../../store/tables.ts";
import { specSchema } from "../run/spec.ts";

// A run as one JSON document. It points at nothing outside itself, so that it can't be made to read a stored object.

export const EXPORT_FORMAT = "consort-run/1";

/** Under the size of the cache that keeps one parsed between turns. */
export const MAX_EXPORT_BYTES = 30 * 1024 * 1024;

const NOT_INLINE = "must hold its content, and point at no stored object";

function isInline(body: Body | undefined, schema: z.ZodType): boolean {
  try {
    return body === undefined || (typeof body === "string" && schema.safeParse(JSON.parse(body)).success);
  } catch {
    return false;
  }
}

const atSchema = z.object({ at: z.iso.datetime() });

const exportedEntrySchema = entrySchema.and(atSchema.extend({ origin: originSchema.optional() })).refine((entry) => {
  if (entry.type === "listed") return isInline(entry.list, z.array(z.unknown()));
  return entry.type !== "tool_result" || isInline(entry.whole, z.string());
}, NOT_INLINE);

const filelessManifestSchema = manifestSchema.refine(({ table }) => hasNoFiles(table));

const exportedSlotSchema = slotStateSchema.refine(
  ({ versions, scratch }) => [...versions, scratch].every((each) => isInline(each?.manifest, filelessManifestSchema)),
  NOT_INLINE,
);

export const runExportSchema = z.object({
  format: z.literal(EXPORT_FORMAT),
  run: summarySchema.pick({ output: true, fields: true, usage: true, scripted: true }).extend({
    id: z.string().regex(/^run_[0-9a-f]{24}$/),
    createdAt: z.iso.datetime(),
    status: runStatusSchema,
    error: runErrorSchema.optional(),
    history: threadViewSchema.optional(),
  }),
  spec: specSchema.refine(({ pins = [] }) => pins.every(({ table }) => hasNoFiles(table)), NOT_INLINE),
  turns: z.array(
    z.object({
      turn: z.string().max(640),
      entries: z.array(exportedEntrySchema),
      isConfirmed: z.literal(true).optional(),
    }),
  ),
  conversations: z.array(z.object({ prefix: z.string(), messages: z.array(peerMessageSchema.and(atSchema)) })),
  slots: z.array(z.object({ key: z.string(), state: exportedSlotSchema })),
});

export type RunExport = z.infer<typeof runExportSchema>;
