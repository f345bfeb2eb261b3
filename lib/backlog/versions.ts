import { invalid, Refusal } from "../base/refusal.ts";
import type { Storage } from "../platform/platform.ts";
import { readStoryAttempt } from "../store/stories.ts";
import { readTree, type Tree } from "../store/trees.ts";
import { draftOf } from "./attempt.ts";
import { requireCommit } from "./commit-id.ts";
import { requireBacklog } from "./record.ts";

/** The files as of a commit, or as a story's latest draft has them; by default as they are now. */
export async function treeAt(
  storage: Storage,
  name: string,
  { commit, draft }: { commit?: string; draft?: string },
): Promise<Tree> {
  const record = await requireBacklog(storage, name);
  if (commit !== undefined && draft !== undefined)
    throw invalid([{ path: "draft", message: "can't be given with commit" }]);
  if (draft !== undefined) {
    const attempt = await readStoryAttempt(storage, name, draft);
    if (attempt.events.length === 0) throw new Refusal("not_found", `No run has begun a story "${draft}" of ${name}`);
    return readTree(storage, draftOf(attempt));
  }
  const tree = commit === undefined ? record.tree : (await requireCommit(storage, record, commit)).tree;
  return readTree(storage, tree);
}
