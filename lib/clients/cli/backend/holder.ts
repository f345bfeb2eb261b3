import { setTimeout as sleep } from "node:timers/promises";
import type { Backend, BackendOptions } from "../../../hosts/local/backend.ts";
import { FolderBusyError, FolderError, findHolder, type Holder } from "../../../hosts/local/holder.ts";
import { codeOf, refusal } from "../failure.ts";

/** How long to wait for a process that has the lock but doesn't answer, because it is starting or closing. */
const HANDOVER_MS = 15_000;
const POLL_MS = 100;

const FOLDER_ERRORS = new Set(["EACCES", "EEXIST", "ENOTDIR", "EPERM", "EROFS"]);

/** Polls until another process holds the folder and answers, or `take` returns a value. */
export async function findOrTake<T>(folder: string, take: () => Promise<T | undefined>): Promise<Holder | T> {
  const deadline = Date.now() + HANDOVER_MS;
  try {
    do {
      const found = (await findHolder(folder)) ?? (await take());
      if (found) return found;
      await sleep(POLL_MS);
    } while (Date.now() < deadline);
  } catch (error) {
    if (error instanceof FolderError) throw refusal(500, error.message);
    const isFolderError = error instanceof Error && "path" in error && FOLDER_ERRORS.has(codeOf(error) ?? "");
    throw isFolderError ? refusal(400, `Can't use ${folder} as the data folder (${error.message})`) : error;
  }
  throw refusal(503, `Another process holds the data folder ${folder} but doesn't answer. Stop it, and try again.`);
}

/** Undefined if another process has the folder's lock. */
export async function tryStartBackend(options: BackendOptions): Promise<Backend | undefined> {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
  // Loaded late: most of the start-up time is here, and a client of a running server needs none of it.
  const { startBackend } = await import("../../../hosts/local/backend.ts");
  try {
    return await startBackend(options);
  } catch (error) {
    if (error instanceof FolderBusyError) return undefined;
    throw error;
  }
}

/** Returns once the backend has had nothing to do for `quietMs`, or when told to stop. */
export async function untilIdle(backend: Backend, stop: AbortSignal, quietMs = 0): Promise<void> {
  let busyAt = Date.now();
  // A command's last request is often still closing at the first look, and its user is waiting.
  for (let pause = 1; !stop.aborted; pause = Math.min(POLL_MS, pause * 2)) {
    if (await backend.isBusy()) busyAt = Date.now();
    else if (Date.now() - busyAt >= quietMs) return;
    await sleep(pause);
  }
}
