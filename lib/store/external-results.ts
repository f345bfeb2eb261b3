import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { bodySchema } from "./body.ts";
import { LOGS } from "./layout.ts";
import { appendToLog, type LogKind, readLog } from "./log.ts";
import { type Actor, actorSchema, formatOf, formatSchema, recordOf } from "./record.ts";
import { type ResultRow, resultRowSchema } from "./results.ts";

// Results measured elsewhere are a log of batches, so that each request stores all of its results or none.

const batchSchema = z.object({
  format: formatSchema,
  index: z.number(),
  results: bodySchema,
  createdAt: z.string(),
  createdBy: actorSchema,
});
type Batch = z.infer<typeof batchSchema>;

const BATCHES: LogKind<Batch, ResultRow[]> = {
  itemSchema: batchSchema,
  valueSchema: z.array(resultRowSchema),
  bodyOf: ({ results }) => results,
};

/** A batch that is stored twice has the effect of one. */
export async function appendExternal(storage: Storage, name: string, value: ResultRow[], by: Actor): Promise<void> {
  const log = LOGS.externalResults(name);
  for (let stored: Batch | undefined; !stored; ) {
    const last = recordOf(await storage.table.first({ ...log.range, descending: true }), batchSchema);
    const index = (last?.index ?? -1) + 1;
    stored = await appendToLog(storage, log, { index, value }, (results, createdAt) => {
      return { format: formatOf(true), index, results, createdAt, createdBy: by };
    });
  }
}

/** The batches after the first `skipped`, each with the log's length up to it. */
export async function* readExternal(
  storage: Storage,
  name: string,
  skipped: number,
): AsyncGenerator<{ length: number; rows: ResultRow[] }> {
  const after = skipped > 0 ? skipped - 1 : undefined;
  for await (const { item, value } of readLog(storage, BATCHES, LOGS.externalResults(name), { after })) {
    yield { length: item.index + 1, rows: value };
  }
}
