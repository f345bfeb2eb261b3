import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { KEYS, PARTITIONS } from "./layout.ts";
import { actorSchema, changeRecord, type Edit, formatSchema, getRecord, queryRecords } from "./record.ts";

const connectionRecordSchema = z.object({
  format: formatSchema,
  name: z.string(),
  type: z.string(),
  /** The connection as JSON, without its secrets. */
  settings: z.string(),
  /** The name under which its secrets are stored, and which of them are set. */
  secret: z
    .object({
      name: z.string(),
      hasApiKey: z.boolean(),
      hasSecret: z.boolean().optional(),
      hasQuery: z.boolean().optional(),
      headerNames: z.array(z.string()),
    })
    .optional(),
  updatedAt: z.string(),
  updatedBy: actorSchema,
});
export type ConnectionRecord = z.infer<typeof connectionRecordSchema>;

export function getConnectionRecord({ table }: Storage, name: string): Promise<ConnectionRecord | undefined> {
  return getRecord(table, KEYS.connection(name), connectionRecordSchema);
}

export function changeConnectionRecord(
  { table }: Storage,
  name: string,
  edit: Edit<ConnectionRecord>,
): Promise<ConnectionRecord | undefined> {
  return changeRecord(table, KEYS.connection(name), connectionRecordSchema, edit);
}

export function listConnectionRecords({ table }: Storage): AsyncGenerator<ConnectionRecord> {
  return queryRecords(table, { partition: PARTITIONS.connections }, connectionRecordSchema);
}

export async function* listConnectionTypes({ table }: Storage): AsyncGenerator<{ name: string; type: string }> {
  const range = { partition: PARTITIONS.connections, attributes: ["name", "type"] };
  yield* queryRecords(table, range, connectionRecordSchema.pick({ name: true, type: true }));
}

export function deleteConnectionRecord({ table }: Storage, name: string): Promise<void> {
  return table.delete(KEYS.connection(name));
}
