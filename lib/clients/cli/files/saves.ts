import { stat } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../failure.ts";

/** A save counts once two looks this far apart agree, so the several writes of one save make one run. */
const LOOK_MS = 200;

/** Resolves at the next save of any of the files, or at once if one has been missed. False if `stop` came first. */
export type NextSave = (stop: AbortSignal) => Promise<boolean>;

/** Polls by path. The system's events lose a file that an editor replaces, and never come from a shared folder. */
export async function watchSaves(paths: string[]): Promise<NextSave> {
  const look = async (): Promise<string> => (await Promise.all(paths.map(versionOf))).join("\n");
  let reported = await look();
  return async (stop: AbortSignal): Promise<boolean> => {
    let before = reported;
    while (await sleep(LOOK_MS, true, { signal: stop }).catch(() => false)) {
      const now = await look();
      if (now !== reported && now === before) {
        reported = now;
        return true;
      }
      before = now;
    }
    return false;
  };
}

function versionOf(path: string): Promise<string | undefined> {
  return stat(path).then(({ ino, size, mtimeMs, ctimeMs }) => [ino, size, mtimeMs, ctimeMs].join(), codeOf);
}
