import { existsSync } from "node:fs";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { endOf, list } from "../../base/phrases.ts";
import { runCommand } from "./command.ts";
import { labelOf } from "./config.ts";
import { Git } from "./git.ts";
import type { GitOrder, JobContext } from "./job.ts";
import { targetOf, tipOf } from "./repository.ts";

/** A job's git worktree. Between jobs all of a story's work is on its branch, so the files can be restored. */
export class Worktree {
  readonly folder: string;
  readonly branch: string;
  readonly ref: string;
  /** The commit that the story's checks last ran on. */
  readonly verifiedRef: string;
  readonly git: Git;
  private readonly repository: Git;
  private readonly readyMark: string;

  constructor(
    private readonly job: JobContext,
    private readonly order: GitOrder,
  ) {
    const { backlog, worktree } = order;
    const name = labelOf([backlog, worktree?.story ?? "throwaway"], worktree?.runId ?? job.id);
    this.folder = join(job.config.worktrees, name);
    this.branch = `consort/${name}`;
    this.ref = `refs/heads/${this.branch}`;
    this.verifiedRef = `refs/consort/verified/${name}`;
    this.git = new Git(this.folder, job.env);
    this.repository = new Git(job.config.repository, job.env);
    this.readyMark = `${this.folder}.ready`;
  }

  /** A story's worktree stays for its next job. A throwaway one is made anew, and removed. */
  async use<T>(work: () => Promise<T>): Promise<T> {
    const isThrowaway = this.order.worktree === undefined;
    if (isThrowaway) await this.remove();
    try {
      if (!existsSync(this.readyMark) || !existsSync(this.folder)) await this.create();
      return await work();
    } finally {
      if (isThrowaway) await this.remove();
    }
  }

  /** Commits the working files to the story's branch, whatever the agent has committed or checked out meanwhile. */
  async save(): Promise<string> {
    const { git, ref } = this;
    const head = (await git.commitAt("HEAD")) ?? ref;
    const merging = await git.commitAt("MERGE_HEAD");
    await git.run(["add", "--all"]);
    const tree = await git.run(["write-tree"]);
    const isSaved = !merging && tree === (await git.run(["rev-parse", `${head}^{tree}`]));
    const commit = isSaved ? head : await git.commit(tree, merging ? [head, merging] : [head], "Work in progress");
    await this.restore(commit);
    return git.run(["rev-parse", ref]);
  }

  /** Resets the branch and the files to a commit. Ignored files stay. */
  async restore(commit: string): Promise<void> {
    await this.restoreTracked(commit);
    await this.git.run(["clean", "-ffdq"]);
  }

  async restoreTracked(commit: string): Promise<void> {
    await this.git.run(["checkout", "--quiet", "--force", "--no-track", "-B", this.branch, commit, "--"]);
  }

  /** Merges the target branch in, and returns the files that conflict, whose markers are left for the agent. */
  async catchUp(): Promise<string[]> {
    const [saved, tip] = [await this.save(), await tipOf(this.repository, this.order)];
    if ((await this.baseOf(saved)) === tip) return [];
    const { tree, conflicts } = await this.git.merge(saved, tip);
    await this.restore(await this.git.commit(tree, [saved, tip], `Merge ${this.order.branch}`));
    return conflicts;
  }

  /** Where the story began, or last caught up. */
  baseOf(commit: string): Promise<string> {
    return this.repository.run(["merge-base", commit, targetOf(this.order)]);
  }

  async remove(): Promise<void> {
    await this.removeFolder();
    for (const ref of [this.ref, this.verifiedRef]) await this.repository.run(["update-ref", "-d", ref]);
  }

  private async removeFolder(): Promise<void> {
    for (const path of [this.readyMark, this.folder]) await rm(path, { recursive: true, force: true });
    await this.repository.attempt(["worktree", "remove", "--force", "--force", this.folder]);
  }

  /** The ready mark is written last, so a half-made worktree is made again. */
  private async create(): Promise<void> {
    const { job, repository, folder } = this;
    const start = (await repository.commitAt(this.ref)) ?? (await tipOf(repository, this.order));
    await mkdir(job.config.worktrees, { recursive: true });
    await this.removeFolder();
    await repository.run(["worktree", "add", "--quiet", "-B", this.branch, folder, start]);
    if (job.config.setup) {
      const { status, ending, output } = await runCommand(job, "setup", job.config.setup, folder);
      if (status !== "succeeded") throw new Error(`its setup command ${ending}: ${endOf(output, 2000).trim()}`);
      const left = await this.git.list(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"]);
      if (left.length > 0) {
        const paths = list(left.map((entry) => entry.slice(3)));
        throw new Error(`its setup command changed files that would be committed: ${paths}. Have git ignore them`);
      }
    }
    await writeFile(this.readyMark, "");
  }
}
