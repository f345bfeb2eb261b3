import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { KEYS, PARTITIONS } from "./layout.ts";
import { actorSchema, formatSchema, namedRecords, queryRecords } from "./record.ts";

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
      envNames: z.array(z.string()).optional(),
    })
    .optional(),
  updatedAt: z.string(),
  updatedBy: actorSchema,
});
export type ConnectionRecord = z.infer<typeof connectionRecordSchema>;

const connections = namedRecords(KEYS.connection, connectionRecordSchema);
export const getConnectionRecord = connections.get;
export const changeConnectionRecord = connections.change;
export const listConnectionRecords = connections.list;

export async function* listConnectionTypes({ table }: Storage): AsyncGenerator<{ name: string; type: string }> {
  const range = { partition: PARTITIONS.connections, attributes: ["name", "type"] };
  yield* queryRecords(table, range, connectionRecordSchema.pick({ name: true, type: true }));
}

export function deleteConnectionRecord({ table }: Storage, name: string): Promise<void> {
  return table.delete(KEYS.connection(name));
}
