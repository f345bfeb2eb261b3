import { z } from "zod";
import { list } from "../base/phrases.ts";
import { invalid, Refusal } from "../base/refusal.ts";
import type { Storage } from "../platform/platform.ts";
import type { BacklogRecord } from "../store/backlogs.ts";
import { type CommitRecord, commitIdSchema, listCommits, readCommit } from "../store/commits.ts";

/** Each commit names only its parent, so a search reads them one by one, and must end inside the API's 30 s. */
const MAX_SEARCHED = 500;

const startSchema = z.string().regex(/^[0-9a-f]{4,64}$/, "must be a commit's id, or at least its first 4 characters");

/** The whole id is a case of its own, so that a comparison of API descriptions can see that it is still taken. */
export const commitRefSchema = z.union([startSchema, commitIdSchema]);

type Commit = CommitRecord & { id: string };

/** The commit with this id, or the only recent one whose id, or whose id in git, starts with it. */
export async function requireCommit(storage: Storage, backlog: BacklogRecord, ref: string): Promise<Commit> {
  const { name } = backlog;
  const exact = commitIdSchema.safeParse(ref).success && (await readCommit(storage, name, ref));
  if (exact) return { ...exact, id: ref };

  const matches: Commit[] = [];
  let searched = 0;
  for await (const commit of listCommits(storage, name, backlog.commit)) {
    if (commit.id.startsWith(ref) || commit.git?.commit.startsWith(ref)) matches.push(commit);
    if (++searched === MAX_SEARCHED) break;
  }
  const [match, other] = matches;
  if (other) {
    const message = `"${ref}" is the start of ${matches.length} commits: ${list(matches.map(({ id }) => id))}`;
    throw invalid([{ path: "commit", message }]);
  }
  if (match) return match;
  const scope = searched === MAX_SEARCHED ? ` among its newest ${MAX_SEARCHED}; an older one needs its whole id` : "";
  throw new Refusal("not_found", `${name} has no commit "${ref}"${scope}`);
}
