import pMap from "p-map";
import { z } from "zod";
import { invalid, Refusal } from "../base/refusal.ts";
import type { Platform } from "../platform/platform.ts";
import type { BacklogRecord } from "../store/backlogs.ts";
import type { Actor } from "../store/record.ts";
import { pathSchema } from "../store/tree-paths.ts";
import { type FileChange, readTree, writeFile } from "../store/trees.ts";
import { createCommit, orNotFound, readDefinition, requireBacklog, updateBacklog } from "./record.ts";
import { changesBetween, contentProblem, treeProblem, withChanges } from "./tree.ts";

const MAX_UPLOAD_FILES = 500;

const contentSchema = z.string().superRefine((text, context) => {
  const message = contentProblem(text);
  if (message) context.addIssue({ code: "custom", message });
});

export const uploadSchema = z
  .strictObject({
    message: z.string().trim().min(1).max(1000).default("Upload files"),
    files: z
      .record(pathSchema, contentSchema.nullable())
      .refine((files) => Object.keys(files).length <= MAX_UPLOAD_FILES, `may hold ${MAX_UPLOAD_FILES} files at most`)
      .describe("Text by path. Null deletes the file"),
  })
  .meta({ id: "NewFiles" });

/** One commit for all the files, or none if nothing changes. A story in progress merges with it when it commits. */
export async function uploadFiles(
  platform: Platform,
  name: string,
  { message, files }: z.infer<typeof uploadSchema>,
  createdBy: Actor,
): Promise<BacklogRecord> {
  const { runner } = await readDefinition(platform, (await requireBacklog(platform, name)).definition);
  if (runner)
    throw new Refusal("conflict", `${name} works in a git repository; commit files to its branch ${runner.branch}`);
  const store = async ([path, text]: [string, string | null]): Promise<FileChange> => [
    path,
    text === null ? null : await writeFile(platform, name, text),
  ];
  const changes = await pMap(Object.entries(files), store, { concurrency: 16 });
  const commit = async (record: BacklogRecord): Promise<BacklogRecord | undefined> => {
    const before = await readTree(platform, record.tree);
    const tree = withChanges(before, changes);
    const problem = treeProblem(tree);
    if (problem) throw invalid([{ path: "files", message: problem }]);
    return changesBetween(before, tree).length > 0
      ? createCommit(platform, record, tree, { message, createdBy })
      : undefined;
  };
  return orNotFound(name, await updateBacklog(platform, name, commit));
}
