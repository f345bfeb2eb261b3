import { z } from "zod";
import type { Storage } from "../platform/platform.ts";
import type { Item, Range } from "../platform/table.ts";
import { bodySchema, isDelta, readBody, writeBody } from "./body.ts";
import { changeSchema } from "./commits.ts";
import { finishSchema } from "./finish.ts";
import { FOLDERS, KEYS, PARTITIONS, PREFIXES } from "./layout.ts";
import { formatOf, formatSchema } from "./record.ts";

// A story's journal: what happened to it, in every run. Like a turn's, it is append-only, and decides what comes next.

export const checkResultSchema = z
  .object({ check: z.string(), passed: z.boolean(), output: z.string().describe("Why it failed, or what it printed") })
  .meta({ id: "CheckResult" });
export type CheckResult = z.infer<typeof checkResultSchema>;

export const storyRoleSchema = z.enum(["dev", "review"]);
export type StoryRole = z.infer<typeof storyRoleSchema>;

const storyEventSchema = z.discriminatedUnion("type", [
  /** Opens a pass. `base` is the tree that it began from, and `draft` the tree as its agents have left it. */
  z.object({
    type: z.literal("started"),
    base: bodySchema,
    draft: bodySchema,
    /** Why the pass before it was escalated, and what the person who resumed the run said. */
    resumed: z.object({ reason: z.string(), note: z.string().optional() }).optional(),
    /** On a runner, the worktree that a resumed story goes on in. */
    worktree: z.object({ runId: z.string(), runner: z.string().optional() }).optional(),
  }),
  /** An agent's turn ended: with a `finish`, or else with a `fault`. */
  z.object({
    type: z.literal("reported"),
    role: storyRoleSchema,
    turn: z.string(),
    finish: finishSchema.optional(),
    fault: z.string().optional(),
    draft: bodySchema,
    workedMs: z.number(),
    /** Where a runner has the draft: its name, and what it says has changed. */
    runner: z.string().optional(),
    changes: z.array(changeSchema).optional(),
  }),
  z.object({
    type: z.literal("verified"),
    checks: z.array(checkResultSchema),
    /** What is wrong, other than a failed check. */
    fault: z.string().optional(),
    runner: z.string().optional(),
  }),
  /** All that the commit needs, so that any later run can complete it. */
  z.object({
    type: z.literal("committing"),
    message: z.string(),
    summary: z.string(),
    actions: z.array(z.string()),
    findings: z.array(z.string()),
    closes: z.array(z.string()),
    unchecked: z.boolean(),
    repository: z.object({ pool: z.string(), branch: z.string() }).optional(),
  }),
  z.object({ type: z.literal("conflict"), paths: z.array(z.string()), branch: z.string().optional() }),
  z.object({ type: z.literal("committed"), commit: z.string().optional(), parkId: z.string().optional() }),
  z.object({ type: z.literal("deferred"), reason: z.string() }),
  z.object({ type: z.literal("escalated"), code: z.string(), reason: z.string(), round: z.number() }),
]);
export type StoryEvent = z.infer<typeof storyEventSchema>;
export type StoryEventOf<Type extends StoryEvent["type"]> = Extract<StoryEvent, { type: Type }>;

const itemSchema = z.object({
  format: formatSchema,
  index: z.number(),
  runId: z.string(),
  at: z.string(),
  event: bodySchema,
});

export type Journaled = StoryEvent & { index: number; runId: string; at: string };

/** The story's latest go at being done: its journal from the last `started` on. Empty if it has had none. */
export type StoryAttempt = { backlog: string; key: string; events: Journaled[] };

async function readEvent({ blobs }: Storage, item: Item): Promise<Journaled> {
  const { index, runId, at, event } = itemSchema.parse(item);
  return { ...(await readBody(blobs, event, storyEventSchema)), index, runId, at };
}

function rangeOf(backlog: string, key: string): Range {
  return { partition: PARTITIONS.backlog(backlog), prefix: PREFIXES.storyJournal(key) };
}

export async function readStoryAttempt(storage: Storage, backlog: string, key: string): Promise<StoryAttempt> {
  const events: Journaled[] = [];
  for await (const item of storage.table.query({ ...rangeOf(backlog, key), descending: true, pageSize: 20 })) {
    events.unshift(await readEvent(storage, item));
    if (events[0]?.type === "started") break;
  }
  return { backlog, key, events };
}

export function nextIndex({ events }: StoryAttempt): number {
  return (events.at(-1)?.index ?? -1) + 1;
}

/** The pass after the event, or after whatever another writer put in its place. */
export async function appendEvent(
  storage: Storage,
  pass: StoryAttempt,
  runId: string,
  event: StoryEvent,
): Promise<StoryAttempt> {
  const { backlog, key } = pass;
  const stamp = { index: nextIndex(pass), runId, at: new Date().toISOString() };
  const body = await writeBody(storage.blobs, FOLDERS.backlog(backlog), event);
  const format = formatOf(("draft" in event && isDelta(event.draft)) || ("base" in event && isDelta(event.base)));
  const item = { ...KEYS.storyEvent(backlog, key, stamp.index), format, ...stamp, event: body };
  if (!(await storage.table.create(item))) return readStoryAttempt(storage, backlog, key);
  return { backlog, key, events: [...(event.type === "started" ? [] : pass.events), { ...event, ...stamp }] };
}

export async function* listStoryEvents(
  storage: Storage,
  backlog: string,
  key: string,
  after?: number,
): AsyncGenerator<Journaled> {
  const start = after === undefined ? undefined : KEYS.storyEvent(backlog, key, after);
  for await (const item of storage.table.query({ ...rangeOf(backlog, key), after: start })) {
    yield await readEvent(storage, item);
  }
}
