import { isObject } from "../base/json.ts";
import { quote } from "../base/phrases.ts";
import { etagOf, type Precondition, requirePrecondition } from "../base/precondition.ts";
import { type Problem, parseWith } from "../base/problem.ts";
import { invalid, Refusal } from "../base/refusal.ts";
import type { Platform, Storage } from "../platform/platform.ts";
import { unpricedUses } from "../protocol/prices.ts";
import { knownConnections } from "../providers/connection/registry.ts";
import { type BacklogRecord, changeBacklogRecord } from "../store/backlogs.ts";
import { readBoard } from "../store/boards.ts";
import { readLedger } from "../store/ledgers.ts";
import { type NewPark, parkId } from "../store/parks.ts";
import { type Actor, FORMAT } from "../store/record.ts";
import { formatFor, modelsOf } from "./agents.ts";
import { advanced, isCommitted } from "./board.ts";
import { drainOutbox, found, revised, writeDocument } from "./record.ts";
import { type Backlog, backlogSchema } from "./schema.ts";
import { backlogProblems } from "./validate.ts";

const EMPTY = "[]";

/** Checked at each start too, since a connection may have gone. */
export async function problemsOf(platform: Platform, backlog: Backlog): Promise<Problem[]> {
  const uses = backlog.limits.costUsd === undefined || backlog.runner ? [] : modelsOf(backlog);
  return [...backlogProblems(backlog, await knownConnections(platform)), ...(await unpricedUses(platform, uses))];
}

/** The backlog in a document, or a refusal with all its problems. */
export async function checkedBacklog(platform: Platform, name: string, document: unknown): Promise<Backlog> {
  const parsed = parseWith(backlogSchema, isObject(document) ? { name, ...document } : document);
  const problems = parsed.ok ? await problemsOf(platform, parsed.value) : parsed.problems;
  if (parsed.ok && parsed.value.name !== name) {
    problems.unshift({ path: "name", message: `is ${quote(parsed.value.name)}, but the URL names ${quote(name)}` });
  }
  if (!parsed.ok || problems.length > 0) throw invalid(problems);
  return parsed.value;
}

/** A file can move a story forward, but never back, and never out of its park: that takes an operator. */
async function withStories(storage: Storage, head: BacklogRecord, { name, stories }: Backlog): Promise<BacklogRecord> {
  const board = new Map(await readBoard(storage, head.board));
  const parks: NewPark[] = [];
  for (const { key, title, status, actions } of stories) {
    const before = board.get(key) ?? { status: "backlog" };
    if (isCommitted(before)) continue;
    const park = status === "awaiting_operator" ? parkId(name, head.createdAt, key) : undefined;
    const card = advanced(before, status);
    board.set(key, isCommitted(card) ? { status: card.status, park } : card);
    if (!park) continue;
    const owed = await writeDocument(storage, name, { summary: title, actions: [...new Set(actions)] });
    parks.push({ id: park, backlog: name, story: key, tags: [], owed });
  }
  return revised(storage, head, { board, parks });
}

/** Of the definition alone: a put can't undo what runs have done to the board, the files or the ledger. */
export function backlogEtag({ definition }: Pick<BacklogRecord, "definition">): string {
  return etagOf(definition);
}

/** A run that is under way keeps the definition that it began with. */
export async function putBacklog(
  platform: Platform,
  backlog: Backlog,
  updatedBy: Actor,
  precondition: Precondition,
): Promise<BacklogRecord> {
  const { name } = backlog;
  const updatedAt = new Date().toISOString();
  const put = async (now: BacklogRecord | undefined): Promise<BacklogRecord> => {
    if (now?.deletedAt)
      throw new Refusal("conflict", `The backlog ${name} is still being deleted; try again in a minute`);
    const before =
      now ?? ({ format: FORMAT, name, tree: EMPTY, board: EMPTY, ledger: EMPTY, createdAt: updatedAt } as const);
    const definition = await writeDocument(platform, name, backlog, now?.definition);
    requirePrecondition(precondition, `backlog "${name}"`, now && backlogEtag(now), backlogEtag({ definition }));
    const format = formatFor(backlog, await readLedger(platform, before.ledger));
    return withStories(platform, { ...before, format, definition, updatedAt, updatedBy }, backlog);
  };
  const head = found(name, await changeBacklogRecord(platform, name, put));
  await drainOutbox(platform, head);
  return head;
}
