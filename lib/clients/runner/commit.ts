import { list } from "../../base/phrases.ts";
import { Git } from "./git.ts";
import { type JobContext, messageOf, type OrderOf, type Outcome } from "./job.ts";
import { checkoutOf, targetOf, tipOf } from "./repository.ts";
import { Worktree } from "./worktree.ts";

const TRAILER = "Consort-Job";
const MARKER = "^(<{7,}|>{7,}) ";
/** How often to retry when the branch moves between the merge and the fast-forward. */
const MAX_RACES = 5;

type Landing = { commit: string } | { conflicts: string[] };

/** Adds one commit to the target branch, however often the job is done. */
export async function commitStory(job: JobContext, order: OrderOf<"commit">): Promise<Outcome> {
  const git = new Git(job.config.repository, job.env);
  const worktree = new Worktree(job, order);
  const verified = await git.commitAt(worktree.verifiedRef);
  const landing = (await findCommit(git, job, order)) ?? (await land(git, job, order, verified));
  if ("conflicts" in landing)
    return { report: { type: "conflict", paths: landing.conflicts, branch: worktree.branch } };

  // Commits that a person added to the story's branch after verification are not merged, so keep the branch.
  const tip = await git.commitAt(worktree.ref);
  if (tip === undefined || tip === verified) {
    await worktree.remove().catch((error: unknown) => job.log(`[the worktree was left: ${messageOf(error)}]`));
  }
  const { commit } = landing;
  const changes = await git.changes(`${commit}^`, commit);
  return { report: { type: "committed", commit, changes }, diff: await git.patch(`${commit}^`, commit) };
}

async function findCommit(git: Git, { id }: JobContext, order: OrderOf<"commit">): Promise<Landing | undefined> {
  const format = `--format=%H %(trailers:key=${TRAILER},valueonly,separator=%x20)`;
  const lines = await git.run(["rev-list", "-F", `--grep=${TRAILER}: ${id}`, format, await tipOf(git, order), "--"]);
  const [commit] =
    lines
      .split("\n")
      .map((line) => line.split(" "))
      .find((words) => words.includes(id)) ?? [];
  return commit === undefined ? undefined : { commit };
}

async function land(
  git: Git,
  job: JobContext,
  order: OrderOf<"commit">,
  verified: string | undefined,
): Promise<Landing> {
  // Retrying this job could never help. Reported as a conflict, the story escalates, and a resume rebuilds it.
  if (verified === undefined) {
    job.log("[the story's verified work is no longer in the repository]");
    return { conflicts: [] };
  }
  for (let races = 0; ; races++) {
    const tip = await tipOf(git, order);
    const { tree, isClean, conflicts } = await git.merge(tip, verified);
    if (!isClean) return { conflicts };
    const unresolved = await filesWithMarkers(git, tip, verified, tree);
    if (unresolved.length > 0) return { conflicts: unresolved };

    const commit = await git.commit(tree, [tip], `${order.message}\n\n${TRAILER}: ${job.id}`);
    job.signal.throwIfAborted();
    try {
      await fastForward(git, job, order, commit);
      return { commit };
    } catch (error) {
      if (races === MAX_RACES || (await tipOf(git, order)) === tip) throw error;
      const found = await findCommit(git, job, order);
      if (found) return found;
    }
  }
}

/** Only a merge leaves markers. A story without one may write such lines on purpose. */
async function filesWithMarkers(git: Git, tip: string, verified: string, tree: string): Promise<string[]> {
  if (!(await git.run(["rev-list", "--merges", "--max-count=1", verified, `^${tip}`, "--"]))) return [];
  const touched = await git.changes(tip, tree, "--text", `-G${MARKER}`);
  const marked = await git.find(["grep", "--no-color", "-l", "-z", "-E", "-e", MARKER, tree, "--"]);
  const names = new Set(marked?.split("\0"));
  return touched.map(({ path }) => path).filter((path) => names.has(`${tree}:${path}`));
}

/** Moves the branch, and the checkout that has it, unless that would touch uncommitted work. */
async function fastForward(git: Git, job: JobContext, order: OrderOf<"commit">, commit: string): Promise<void> {
  const target = targetOf(order);
  const folder = await checkoutOf(git, target);
  if (folder === undefined) {
    // Unlike update-ref, a fetch also refuses a branch that somebody is rebasing.
    const quietly = ["--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-maintenance"];
    await git.run(["fetch", ...quietly, ".", `${commit}:${target}`]);
    return;
  }
  const checkout = new Git(folder, job.env);
  const inTheWay = (detail: string): Error =>
    new Error(`${order.branch} can't be moved in ${folder}. Commit or stash what is in the way, and resume. ${detail}`);
  // Git would silently restore a file that the user has deleted.
  const deleted = new Set(await checkout.list(["ls-files", "--deleted", "-z"]));
  const revived = (await git.changes(`${commit}^`, commit)).filter(({ path }) => deleted.has(path));
  if (revived.length > 0) throw inTheWay(`Deleted there: ${list(revived.map(({ path }) => path))}`);
  const carefully = ["--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures"];
  const { status, output } = await checkout.attempt(["merge", "--quiet", ...carefully, commit]);
  if (status !== "succeeded") throw inTheWay(output.trim());
}
