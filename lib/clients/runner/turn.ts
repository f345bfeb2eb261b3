import { randomBytes } from "node:crypto";
import { lstat, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { endOf } from "../../base/phrases.ts";
import { runCommand } from "./command.ts";
import type { JobContext, OrderOf, Outcome } from "./job.ts";
import type { Exit } from "./process.ts";
import { Worktree } from "./worktree.ts";

/** Inside the worktree, since a sandboxed agent can write nowhere else. It is gone before the work is saved. */
const RESULT_FOLDER = ".consort-result";
const MAX_RESULT_BYTES = 200_000;
const TAIL_LENGTH = 2000;

type Answer = { result: string | null; failure?: string };

export function takeTurn(job: JobContext, order: OrderOf<"agent">): Promise<Outcome> {
  const worktree = new Worktree(job, order);
  return worktree.use(async () => {
    const conflicts = order.catchUp ? await worktree.catchUp() : [];
    const startedAt = performance.now();
    const answer = await askAgent(job, order, worktree.folder, conflicts);
    const turn = { type: "turn", ...answer, durationMs: Math.round(performance.now() - startedAt) } as const;
    if (!order.worktree) return { report: { ...turn, changes: [] } };

    const saved = await worktree.save();
    const base = await worktree.baseOf(saved);
    const changes = await worktree.git.changes(base, saved);
    return { report: { ...turn, changes }, diff: await worktree.git.patch(base, saved) };
  });
}

async function askAgent(job: JobContext, order: OrderOf<"agent">, cwd: string, conflicts: string[]): Promise<Answer> {
  const { agent } = job.config;
  if (!agent) throw new Error("its configuration names no agent");
  const folder = join(cwd, RESULT_FOLDER);
  // The name is new each time, so that an earlier attempt's result, even a late one, is never read.
  const file = join(folder, `${randomBytes(6).toString("hex")}.json`);
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  try {
    await writeFile(join(folder, ".gitignore"), "*\n");
    const ended = await runCommand(
      { ...job, env: { ...job.env, CONSORT_RESULT: file } },
      "the agent",
      { run: agent.run, timeoutSeconds: order.timeoutSeconds },
      cwd,
      promptOf(order, file, conflicts),
    );
    const answer = await readResult(file);
    if (answer.result !== null || answer.failure) return answer;
    return { result: null, failure: failureOf(ended, order.prompt, agent.outagePattern) };
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** An agent that may not run commands can't read its environment, so it is told the path too. */
function promptOf({ prompt }: OrderOf<"agent">, file: string, conflicts: string[]): string {
  const merged = `Newer commits were merged in, and these files conflict: ${JSON.stringify(conflicts.slice(0, 200))}`;
  return `${[prompt, ...(conflicts.length > 0 ? [merged] : []), `CONSORT_RESULT is ${file}`].join("\n\n")}\n`;
}

async function readResult(file: string): Promise<Answer> {
  const found = await lstat(file).catch(() => undefined);
  if (!found?.isFile()) return { result: null };
  if (found.size > MAX_RESULT_BYTES) return { result: null, failure: "The result is over the limit of 200 kB." };
  return { result: await readFile(file, "utf8") };
}

/** Throws if the story is not to blame, so that the failure doesn't count as an attempt. */
function failureOf({ status, ending, output }: Exit, prompt: string, outage: RegExp): string | undefined {
  if (status === "succeeded") return undefined;
  // Some agents print their prompt, and a story may well be about quotas.
  const tail = endOf(output.replace(prompt, "").trim(), TAIL_LENGTH);
  if (status === "unstarted") throw new Error(`its agent ${ending}`);
  if (status === "failed" && outage.test(tail)) {
    throw new Error(`its agent seems to be out of quota, throttled or logged out: ${tail}`);
  }
  return `The agent ${ending}.\n${tail}`.trim();
}
