import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import type { Item, Range } from "../platform/table.ts";
import { type Body, bodySchema, isDelta, readBody, writeBody } from "./body.ts";
import { type Dated, type Entry, type EntryOf, entryNeedsFormat2, entrySchema } from "./entries.ts";
import { FOLDERS, KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import { formatOf, formatSchema, getRecord, queryRecords, recordOf } from "./record.ts";
import { type RunRecord, runRecordSchema } from "./runs.ts";
import { addUsage, usageSchema } from "./usage.ts";

// A journal is a list of pages, each one item, written once. A page holds a fact and what follows from it, such as
// a reply and the result read from it, so that no crash can come between them.

export const retrySchema = z.object({ message: z.string(), at: z.string().describe("When the next try is due") });

/** What a page says about its turn without its text. */
const pageHeadSchema = z.object({
  format: formatSchema,
  turn: z.string(),
  at: z.string(),
  status: z.enum(["running", "completed", "failed"]),
  usage: usageSchema.optional(),
  scripted: z.boolean().optional(),
  rejected: z.boolean().optional(),
  parked: z.boolean().optional(),
  retry: retrySchema.optional(),
});
export type PageSummary = z.infer<typeof pageHeadSchema>;

const pageSchema = pageHeadSchema.extend({ entries: bodySchema });

/** A turn's journal as far as this process has read it. */
export type Journal = {
  runId: string;
  turn: string;
  pages: number;
  entries: Dated[];
  /** The page that later prompts mostly repeat: the turn's first, which reviews and revisions quote, or else another turn's. */
  opening?: Body;
};

export function statusAfter(entry: Entry | undefined): PageSummary["status"] {
  if (entry?.type === "result") return "completed";
  return entry?.type === "failure" ? "failed" : "running";
}

function retryAfter(entry: Entry | undefined): PageSummary["retry"] {
  if (entry?.type !== "fault" || entry.kind !== "transient") return undefined;
  return { message: entry.message, at: new Date(Date.now() + entry.waitMs).toISOString() };
}

// An answer usually repeats the reply that opens its page, and is then stored with `text: null`.
function pack(entries: Entry[]): unknown[] {
  const [first] = entries;
  const repeats = (entry: Entry): boolean =>
    entry !== first && first?.type === "reply" && "text" in entry && entry.text === first.text;
  return entries.map((entry) => (repeats(entry) ? { ...entry, text: null } : entry));
}

const packedSchema = z
  .array(z.looseObject({ text: z.string().nullish() }))
  .transform((entries): unknown => entries.map((e) => (e.text === null ? { ...e, text: entries[0]?.text } : e)))
  .pipe(z.array(entrySchema));

async function readPage({ blobs }: Storage, item: Item): Promise<Dated[]> {
  const page = pageSchema.parse(item);
  return (await readBody(blobs, page.entries, packedSchema)).map((entry) => ({ ...entry, at: page.at }));
}

function takePage(journal: Journal, body: Body, entries: Dated[]): void {
  if (journal.pages === 0) journal.opening = body;
  for (const entry of entries) journal.entries.push(entry);
  journal.pages++;
}

function rangeOf(runId: string, turn: string): Range {
  return { partition: PARTITIONS.run(runId), prefix: PREFIXES.journal(turn) };
}

/** Reads the pages that have been added since `journal` was last read. */
async function catchUp(storage: Storage, journal: Journal): Promise<Journal> {
  const { runId, turn } = journal;
  const after = journal.pages > 0 ? KEYS.page(runId, turn, journal.pages - 1) : undefined;
  for await (const item of storage.table.query({ ...rangeOf(runId, turn), after })) {
    takePage(journal, pageSchema.parse(item).entries, await readPage(storage, item));
  }
  return journal;
}

/** The run and one of its journals: in a single call, for a turn that hasn't begun. */
export async function readRunAndJournal(
  storage: Storage,
  runId: string,
  turn: string,
): Promise<{ run: RunRecord | undefined; journal: Journal }> {
  const [run, firstPage] = await storage.table.getMany([KEYS.run(runId), KEYS.page(runId, turn, 0)]);
  const journal: Journal = { runId, turn, pages: 0, entries: [] };
  if (firstPage) {
    takePage(journal, pageSchema.parse(firstPage).entries, await readPage(storage, firstPage));
    await catchUp(storage, journal);
  }
  return { run: recordOf(run, runRecordSchema), journal };
}

/** The entries of a journal's first or last page; none if the turn hasn't begun. */
export async function readEndPage(
  storage: Storage,
  runId: string,
  turn: string,
  end: "first" | "last",
): Promise<Dated[]> {
  const item = await storage.table.first({ ...rangeOf(runId, turn), descending: end === "last" });
  return item ? readPage(storage, item) : [];
}

/** Lets a turn that hasn't begun store its prompt as what it adds to an earlier turn's. */
export async function followTurn({ table }: Storage, journal: Journal, earlier: string): Promise<void> {
  if (journal.pages > 0) return;
  journal.opening = (await getRecord(table, KEYS.page(journal.runId, earlier, 0), pageSchema))?.entries;
}

/** Adds a page. If another writer got there first, nothing is written, and `journal` takes that writer's pages. */
export async function appendPage(storage: Storage, journal: Journal, entries: Entry[]): Promise<boolean> {
  const { runId, turn } = journal;
  const replies = entries.filter((entry) => entry.type === "reply");
  const like = entries.some((entry) => entry.type === "prompt") ? journal.opening : undefined;
  const body = await writeBody(storage.blobs, FOLDERS.run(runId), pack(entries), undefined, like);
  const page: z.infer<typeof pageSchema> = {
    format: formatOf(isDelta(body) || entries.some(entryNeedsFormat2)),
    turn,
    entries: body,
    at: new Date().toISOString(),
    status: statusAfter(entries.at(-1)),
    usage: replies.length > 0 ? replies.map((reply) => reply.usage).reduce(addUsage) : undefined,
    scripted: replies.some((reply) => reply.scripted) || undefined,
    rejected: entries.some((entry) => entry.type === "verdict" && !entry.approved) || undefined,
    parked:
      entries.some((entry) => entry.type === "result" && entry.finish?.status === "awaiting_operator") || undefined,
    retry: retryAfter(entries.at(-1)),
  };
  if (!(await storage.table.create({ ...KEYS.page(runId, turn, journal.pages), ...page }))) {
    await catchUp(storage, journal);
    return false;
  }
  takePage(
    journal,
    body,
    entries.map((entry) => ({ ...entry, at: page.at })),
  );
  return true;
}

/** The heads of a run's pages, each turn's in order. */
export function listPageSummaries({ table }: Storage, runId: string): AsyncGenerator<PageSummary> {
  const attributes = Object.keys(pageHeadSchema.shape);
  return queryRecords(
    table,
    { partition: PARTITIONS.run(runId), prefix: PREFIXES.journals, attributes },
    pageHeadSchema,
  );
}

/** Every model's reply in a run, whichever turn it is in. */
export async function* listReplies(storage: Storage, runId: string): AsyncGenerator<Dated<EntryOf<"reply">>> {
  for await (const item of storage.table.query({ partition: PARTITIONS.run(runId), prefix: PREFIXES.journals })) {
    // Only a page with usage holds one, and the others may be large.
    if (!pageHeadSchema.parse(item).usage) continue;
    yield* (await readPage(storage, item)).filter((entry) => entry.type === "reply");
  }
}

/** The journals of all a node's turns, by name. */
export async function readNodeJournals(storage: Storage, runId: string, node: string): Promise<Map<string, Dated[]>> {
  const journals = new Map<string, Dated[]>();
  for (const prefix of [PREFIXES.sideJournals(node), PREFIXES.journal(node)]) {
    for await (const item of storage.table.query({ partition: PARTITIONS.run(runId), prefix })) {
      const { turn } = pageHeadSchema.parse(item);
      const entries = journals.get(turn) ?? [];
      for (const entry of await readPage(storage, item)) entries.push(entry);
      journals.set(turn, entries);
    }
  }
  return journals;
}
