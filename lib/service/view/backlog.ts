import { z } from "zod";
import { cardOf } from "../../backlog/board.ts";
import { readDefinition } from "../../backlog/record.ts";
import { backlogSchema } from "../../backlog/schema.ts";
import type { Storage } from "../../platform/platform.ts";
import type { BacklogRecord } from "../../store/backlogs.ts";
import { readBoard, storyStatusSchema } from "../../store/boards.ts";
import { type CommitRecord, changeSchema, gitCommitSchema } from "../../store/commits.ts";
import { actorSchema } from "../../store/record.ts";

export const backlogListingSchema = z.object({
  name: z.string(),
  commit: z.string().nullable().describe("The newest"),
  lastRunId: z.string().nullable(),
  createdAt: z.string(),
  updatedAt: z.string(),
  updatedBy: actorSchema,
});

export const backlogViewSchema = z
  .object({
    ...backlogSchema.shape,
    ...backlogListingSchema.shape,
    board: z.record(z.string(), storyStatusSchema).describe("Each story's status, by key"),
    cards: z
      .record(
        z.string(),
        z.object({
          aside: z.enum(["deferred", "escalated"]).optional().describe("How its last run set it aside"),
          commit: z.string().optional(),
          parkId: z.string().optional(),
          runId: z.string().optional(),
        }),
      )
      .describe("More about each story, by key"),
  })
  .meta({ id: "Backlog" });

export function listingOf({
  name,
  commit,
  holder,
  createdAt,
  updatedAt,
  updatedBy,
}: BacklogRecord): z.infer<typeof backlogListingSchema> {
  return { name, commit: commit ?? null, lastRunId: holder?.runId ?? null, createdAt, updatedAt, updatedBy };
}

export async function viewBacklog(storage: Storage, record: BacklogRecord): Promise<z.infer<typeof backlogViewSchema>> {
  const [backlog, board] = await Promise.all([
    readDefinition(storage, record.definition),
    readBoard(storage, record.board),
  ]);
  const cards = backlog.stories.map(({ key }) => ({ key, ...cardOf(board, key) }));
  return {
    ...backlog,
    ...listingOf(record),
    board: Object.fromEntries(cards.map(({ key, status }) => [key, status])),
    cards: Object.fromEntries(
      cards.map(({ key, aside, commit, park, runId }) => [key, { aside: aside?.outcome, commit, parkId: park, runId }]),
    ),
  };
}

export const commitSchema = z
  .object({
    id: z.string(),
    parent: z.string().nullable(),
    message: z.string(),
    story: z.string().nullable().describe("A story's or a bundle's key; null for an upload"),
    runId: z.string().nullable(),
    changes: z.array(changeSchema),
    git: gitCommitSchema.optional().describe("Where a runner made the commit"),
    createdAt: z.string(),
    createdBy: actorSchema,
  })
  .meta({ id: "Commit" });

export function viewCommit(commit: CommitRecord & { id: string }): z.infer<typeof commitSchema> {
  const { id, parent = null, message, story = null, runId = null, changes, git, createdAt, createdBy } = commit;
  return { id, parent, message, story, runId, changes, git, createdAt, createdBy };
}
