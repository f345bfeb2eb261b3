import { readFile, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { checkFiles, describeCheck, type Files } from "../../backlog/checks.ts";
import { own } from "../../base/json.ts";
import { runCommand } from "./command.ts";
import type { JobContext, JobReport, OrderOf, Outcome } from "./job.ts";
import { Worktree } from "./worktree.ts";

type CheckResult = Extract<JobReport, { type: "checks" }>["checks"][number];

const MAX_MATCHED_BYTES = 50_000_000;

/** Runs the checks on the story's branch as it was saved, and keeps nothing that they write. */
export function verify(job: JobContext, order: OrderOf<"verify">): Promise<Outcome> {
  const worktree = new Worktree(job, order);
  const { git, folder } = worktree;
  return worktree.use(async () => {
    const commit = await git.run(["rev-parse", worktree.ref]);
    const checks: CheckResult[] = [];
    await worktree.restore(commit);
    try {
      for (const check of order.checks) {
        const { command } = check;
        checks.push(await (command ? checkCommand(job, command, folder) : checkFiles(check, filesIn(folder))));
        // A later check may use what this one built, but must not pass on its edits to the story's own files.
        if (command) await worktree.restoreTracked(commit);
      }
    } finally {
      await worktree.restore(commit);
    }
    await git.run(["update-ref", worktree.verifiedRef, commit]);
    const changes = await git.changes(await worktree.baseOf(commit), commit);
    return { report: { type: "checks", checks, changed: changes.length > 0 } };
  });
}

async function checkCommand(job: JobContext, name: string, folder: string): Promise<CheckResult> {
  const command = own(job.config.commands, name);
  if (!command) throw new Error(`its configuration names no command ${name}`);
  const { status, ending, output } = await runCommand(job, `the command ${name}`, command, folder);
  // A story can fix a script in the repository, but not a program that the machine lacks.
  const [program = ""] = command.run;
  const isInRepository = program.includes("/") && !isAbsolute(program);
  if (status === "unstarted" && !isInRepository) throw new Error(`its command ${name} ${ending}`);
  const passed = status === "succeeded";
  const failure = `${stripVTControlCharacters(output).trimEnd()}\nThe command ${ending}.`.trimStart();
  return { check: describeCheck({ command: name }), passed, output: passed ? "" : failure };
}

/** A symlink that leads outside the worktree counts as missing. */
function filesIn(folder: string): Files {
  const find = async (path: string): Promise<string | undefined> => {
    const real = await realpath(join(folder, path)).catch(() => undefined);
    if (real === undefined) return undefined;
    const [top] = relative(await realpath(folder), real).split("/");
    return top === ".." || top === ".git" ? undefined : real;
  };
  return {
    exists: async (path: string): Promise<boolean> => (await find(path)) !== undefined,
    async read(path: string): Promise<string | undefined> {
      const real = await find(path);
      if (real === undefined) return undefined;
      const found = await stat(real);
      if (found.size > MAX_MATCHED_BYTES) throw new Error(`${path} is over 50 MB, too large for a matches check`);
      return found.isFile() ? readFile(real, "utf8") : undefined;
    },
  };
}
