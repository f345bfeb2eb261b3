import { z } from "zod";
import { quote } from "../../../base/phrases.ts";
import type { Findings } from "./findings.ts";
import type { ImportedStory } from "./story.ts";

/** The existing backlog that an import updates. Keys that this version doesn't know are kept. */
export const existingSchema = z.looseObject({
  name: z.string().optional(),
  runner: z.looseObject({}).optional(),
  stories: z.array(z.looseObject({ key: z.string(), actions: z.array(z.string()).optional() })).default([]),
  board: z.record(z.string(), z.string()).optional(),
});
export type Existing = z.infer<typeof existingSchema>;
export type BacklogDocument = { name: string; stories: Existing["stories"] };

export type Choices = { name: string; pool?: string; branch?: string };

/** Keys of the API's response that a backlog file doesn't have. */
const VIEW_KEYS = ["board", "cards", "commit", "lastRunId", "createdAt", "updatedAt", "updatedBy"];
const COMMITTED = ["awaiting_operator", "done"];

/** The imported stories in board order, then the existing backlog's other stories. Its settings are kept. */
export function backlogOf(
  imported: ImportedStory[],
  { name, pool, branch }: Choices,
  existing: Existing | undefined,
  findings: Findings,
): BacklogDocument {
  const { name: _name, stories: known = [], ...rest } = existing ?? {};
  const settings = Object.fromEntries(Object.entries(rest).filter(([key]) => !VIEW_KEYS.includes(key)));
  const runner = pool === undefined ? {} : { runner: { ...existing?.runner, pool, ...(branch && { branch }) } };
  const board = new Map(Object.entries(existing?.board ?? {}));
  const others = new Map(known.map((story) => [story.key, story]));

  const stories = imported.map((story): Existing["stories"][number] => {
    const before = others.get(story.key);
    others.delete(story.key);
    if (!before) return story;
    const { actions: owed = [], ...kept } = before;
    const text = story.spec === undefined ? {} : { title: story.title, spec: story.spec };
    const { title, status, actions } = story;
    if (!COMMITTED.includes(board.get(story.key) ?? ""))
      return { title, ...kept, ...text, status, ...(actions && { actions }) };
    const added = actions?.filter((action) => !owed.includes(action)).map(quote) ?? [];
    if (added.length > 0)
      findings.note(story.key, `already parked or done, so the inbox doesn't get ${added.join(", ")}`);
    return { ...before, ...text };
  });
  for (const key of others.keys()) findings.note(key, "not on the BMAD board, and kept as before");
  return { name, ...settings, ...runner, stories: [...stories, ...others.values()] };
}

/** No agent reads the spec of a story that is done or parked, and in a long project those are most of its bytes. */
export function withoutFinishedSpecs(backlog: BacklogDocument, existing: Existing | undefined): BacklogDocument {
  const board = new Map(Object.entries(existing?.board ?? {}));
  const stories = backlog.stories.map((story) => {
    const { spec: _spec, ...rest } = story;
    return COMMITTED.some((status) => status === story.status || status === board.get(story.key)) ? rest : story;
  });
  return { ...backlog, stories };
}

/** Notes each story whose status on the server was not changed to the imported one. */
export function noteUnmoved(imported: ImportedStory[], board: Record<string, string>, findings: Findings): void {
  for (const { key, status } of imported) {
    const now = board[key];
    if (now === status) continue;
    const reason = now === "awaiting_operator" ? "only a confirmation ends a park" : "the board never moves back";
    findings.note(key, `still ${now}, since ${reason}`);
  }
}
