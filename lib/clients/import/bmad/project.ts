import { z } from "zod";
import { readDocument } from "../../../protocol/document.ts";
import { type Board, readBoard } from "./board.ts";
import type { Findings } from "./findings.ts";
import { stemOf, storyKey } from "./keys.ts";
import { type FoundFile, type ImportedStory, storyOf } from "./story.ts";
import { readStoryFile } from "./story-file.ts";
import { type Candidates, storyFinder } from "./story-paths.ts";

/** Paths are relative to the project's folder, with forward slashes. Only those in `paths` are ever read. */
export type Project = { folderName: string; board: string; paths: string[]; read(path: string): Promise<string> };
export type Plan = { name?: string; stories: ImportedStory[] };

const parkRecordSchema = z.object({ story_key: z.string(), spec_file: z.string() });

/** The plan is complete only if `findings` has no problems afterwards. */
export async function readProject(project: Project, findings: Findings): Promise<Plan> {
  const parsed = readBoard(await project.read(project.board));
  if (!parsed.ok) {
    for (const problem of parsed.problems) findings.reject(project.board, problem);
    return { stories: [] };
  }
  const board = parsed.value;
  for (const { key, message } of board.notes) findings.note(key, message);

  const find = storyFinder(project.paths, project.board, board);
  const recorded = await recordedFiles(project);
  const stories: ImportedStory[] = [];
  for (const row of board.rows) {
    const path = recorded.get(row.key);
    const file = await fileOf(
      project,
      storyKey(row.key),
      path ? { best: [path], similar: [] } : find(row.key),
      findings,
    );
    stories.push(storyOf(row, file, project.board, findings));
  }
  return { name: nameOf(board, project), stories };
}

/** bmad-loop records the file of each story that it parks, since that may have any name. */
async function recordedFiles({ paths, read }: Project): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const path of paths.filter((listed) => /^\.bmad-loop\/operator\/.+\.json$/.test(listed))) {
    const document = readDocument(await read(path));
    const { data: record } = parkRecordSchema.safeParse(document.ok ? document.value : undefined);
    if (!record) continue;
    const written = `/${record.spec_file.replaceAll("\\", "/")}`;
    const [file] = paths.filter((listed) => written.endsWith(`/${listed}`)).sort((a, b) => b.length - a.length);
    if (file) files.set(record.story_key, file);
  }
  return files;
}

async function fileOf(
  project: Project,
  key: string,
  { best, similar }: Candidates,
  findings: Findings,
): Promise<FoundFile | undefined> {
  const [path, ...rivals] = best;
  if (path === undefined) {
    const hint = similar.length > 0 ? `; if it is ${similar.join(" or ")}, name that after the key` : "";
    findings.note(key, `no story file, so no spec is imported${hint}`);
  } else if (rivals.length > 0) {
    const message = `is as likely as ${rivals.join(" or ")} to be the file of ${key}; move or rename all but one`;
    findings.reject(path, { path: "", message });
  } else {
    const text = await project.read(path);
    if (text !== "") return { ...readStoryFile(text), path };
    findings.note(key, "an empty story file, so no spec is imported");
  }
  return undefined;
}

function nameOf({ project = "" }: Board, { folderName }: Project): string | undefined {
  const isPlaceholder = project.startsWith("{");
  return (isPlaceholder ? "" : stemOf(project)) || stemOf(folderName) || undefined;
}
