import type { Change } from "../store/commits.ts";
import { foldersOf } from "../store/tree-paths.ts";
import type { FileChange, Tree } from "../store/trees.ts";

const MAX_FILE_BYTES = 1024 * 1024;
const MAX_FILES = 10_000;

export function contentProblem(text: string): string | undefined {
  if (Buffer.byteLength(text) > MAX_FILE_BYTES) return "is over the limit of 1 MB for a file";
  return /\p{Cs}/u.test(text) ? "is not valid Unicode" : undefined;
}

export function withChanges(tree: Tree, changes: Iterable<FileChange>): Tree {
  const changed = new Map(tree);
  for (const [path, file] of changes) {
    if (file) changed.set(path, file);
    else changed.delete(path);
  }
  return changed;
}

/** What turns one tree into the other. Writing a file as it already was is no change. */
export function changesBetween(before: Tree, after: Tree): FileChange[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path)?.hash !== after.get(path)?.hash)
    .sort()
    .map((path) => [path, after.get(path) ?? null]);
}

export function describeChanges(before: Tree, after: Tree): Change[] {
  return changesBetween(before, after).map(([path, file]) => ({
    path,
    change: file === null ? "deleted" : before.has(path) ? "changed" : "added",
  }));
}

/** Paths that are a file and also a folder, or lie in such a folder. */
export function collisions(tree: Tree): string[] {
  const found = [...tree.keys()].flatMap((path) =>
    foldersOf(path).flatMap((folder) => (tree.has(folder) ? [folder, path] : [])),
  );
  return [...new Set(found)];
}

/** Why the tree can't be stored; undefined if it can. */
export function treeProblem(tree: Tree): string | undefined {
  const [both] = collisions(tree);
  if (both !== undefined) return `${JSON.stringify(both)} would be both a file and a folder`;
  return tree.size > MAX_FILES ? `a tree may hold ${MAX_FILES} files at most` : undefined;
}

/** Applies a draft's changes to a tree that has changed since `base`. Where both changed a path, `current` wins. */
export function rebase(base: Tree, draft: Tree, current: Tree): { tree: Tree; conflicts: string[] } {
  const changes = changesBetween(base, draft);
  const isConflict = ([path, file]: FileChange): boolean =>
    current.get(path)?.hash !== base.get(path)?.hash && current.get(path)?.hash !== file?.hash;
  const conflicts = new Set(changes.filter(isConflict).map(([path]) => path));
  for (;;) {
    const tree = withChanges(
      current,
      changes.filter(([path]) => !conflicts.has(path)),
    );
    const colliding = collisions(tree).filter((path) => !conflicts.has(path) && !current.has(path));
    if (colliding.length === 0) return { tree, conflicts: [...conflicts].sort() };
    for (const path of colliding) conflicts.add(path);
  }
}
