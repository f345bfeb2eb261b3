import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../failure.ts";

/** A save counts once two looks this far apart agree, so the several writes of one save make one run. */
const LOOK_MS = 200;

export type Saves = {
  paths(): string[];
  /** Watches this file too, from now on. Call it before reading the file, so that no save is missed. */
  add(path: string): void;
  /** Resolves at the next save of any of the files, or at once if one has been missed. False if `stop` came first. */
  next(stop: AbortSignal): Promise<boolean>;
};

/** Polls by path. The system's events lose a file that an editor replaces, and never come from a shared folder. */
export function watchSaves(first: string[]): Saves {
  const look = (paths: Iterable<string>): Map<string, unknown> =>
    new Map([...paths].map((path) => [path, versionOf(path)]));
  const textOf = (versions: Map<string, unknown>): string => [...versions.values()].join("\n");
  let reported = look(first);
  return {
    paths: () => [...reported.keys()],
    add: (path) => void (reported.has(path) || reported.set(path, versionOf(path))),
    async next(stop) {
      let before = reported;
      while (await sleep(LOOK_MS, true, { signal: stop }).catch(() => false)) {
        const now = look(reported.keys());
        if (textOf(now) !== textOf(reported) && textOf(now) === textOf(before)) {
          reported = now;
          return true;
        }
        before = now;
      }
      return false;
    },
  };
}

function versionOf(path: string): string | undefined {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return [ino, size, mtimeMs, ctimeMs].join();
  } catch (error) {
    return codeOf(error);
  }
}
