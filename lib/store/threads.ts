import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import { bodySchema } from "./body.ts";
import { FOLDERS, KEYS, LOGS, PARTITIONS } from "./layout.ts";
import { appendToLog, type LogKind, readLog } from "./log.ts";
import { formatOf, formatSchema, namedRecords } from "./record.ts";

const threadRecordSchema = z.object({
  format: formatSchema,
  name: z.string(),
  createdAt: z.string(),
  updatedAt: z.string(),
  /** How many exchanges its log holds. */
  length: z.number(),
  /** Runs in order of arrival. Only the first may work. A resumed run joins again, in its new round. */
  queue: z.array(z.object({ runId: z.string(), round: z.number() })),
  deleting: z.boolean().optional(),
});
export type ThreadRecord = z.infer<typeof threadRecordSchema>;

export const {
  get: getThreadRecord,
  change: changeThreadRecord,
  list: listThreadRecords,
} = namedRecords(KEYS.thread, threadRecordSchema);

/** One message and its answer, as later runs are shown them. */
const exchangeSchema = z.object({
  runId: z.string(),
  protocol: z.string(),
  message: z.string(),
  answer: z.string(),
  scripted: z.boolean(),
});
export type Exchange = z.infer<typeof exchangeSchema>;

const itemSchema = z.object({ format: formatSchema, at: z.string(), exchange: bodySchema });

const EXCHANGES: LogKind<z.infer<typeof itemSchema>, Exchange> = {
  itemSchema,
  valueSchema: exchangeSchema,
  bodyOf: (item) => item.exchange,
};

/** Harmless to repeat. */
export async function putExchange(storage: Storage, thread: string, index: number, value: Exchange): Promise<void> {
  await appendToLog(storage, LOGS.thread(thread), { index, value }, (exchange, at) => ({
    format: formatOf(true),
    at,
    exchange,
  }));
}

/** Those from `start`, up to but not including `end`. */
export async function* readExchanges(
  storage: Storage,
  thread: string,
  start: number,
  end: number,
): AsyncGenerator<Exchange & { index: number; at: string }> {
  if (start >= end) return;
  let index = start;
  const range = { after: start > 0 ? start - 1 : undefined, pageSize: Math.min(end - start, 1000) };
  for await (const { item, value } of readLog(storage, EXCHANGES, LOGS.thread(thread), range)) {
    yield { ...value, index, at: item.at };
    if (++index === end) return;
  }
}

/** The thread's own record goes last, so that a deletion can be repeated. */
export async function deleteThreadRecords({ table, blobs }: Storage, name: string): Promise<void> {
  await table.deletePartition(PARTITIONS.thread(name));
  await blobs.deleteFolder(FOLDERS.thread(name));
  await table.delete(KEYS.thread(name));
}
