import type { Storage } from "../platform/platform.ts";
import type { Check } from "../store/checks.ts";
import type { CheckResult } from "../store/stories.ts";
import { readFile, type Tree } from "../store/trees.ts";
import { checkFiles, type Files } from "./checks.ts";

export async function checkTree(
  storage: Storage,
  backlog: string,
  tree: Tree,
  checks: Check[],
): Promise<CheckResult[]> {
  const files: Files = {
    exists: async (path: string): Promise<boolean> =>
      tree.has(path) || [...tree.keys()].some((filePath) => filePath.startsWith(`${path}/`)),
    async read(path: string): Promise<string | undefined> {
      const file = tree.get(path);
      return file && readFile(storage, backlog, file);
    },
  };
  const results: CheckResult[] = [];
  for (const check of checks) results.push(await checkFiles(check, files));
  return results;
}
