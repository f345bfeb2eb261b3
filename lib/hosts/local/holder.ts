import { rm } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { sendRequest } from "../../base/http/client.ts";
import { readIfPresent, writePrivate } from "../../platform/local/files.ts";

// One process at a time holds a data folder, by LevelDB's lock. It leaves a note on how to reach it.

const holderSchema = z.object({
  url: z.string(),
  apiKey: z.string(),
  pid: z.number(),
  instance: z.string(),
  /** Only for advice: the holder itself decides what it runs. */
  allowCommands: z.boolean().optional(),
});
export type Holder = z.infer<typeof holderSchema>;

/** The header in which the local API names its instance. */
export const INSTANCE_HEADER = "consort-instance";

export class FolderBusyError extends Error {
  override readonly name = "FolderBusyError";
}

/** The folder can't be opened as it is. The message is for the user. */
export class FolderError extends Error {}

function notePath(folder: string): string {
  return join(folder, "server.json");
}

export function announceHolder(folder: string, holder: Holder): Promise<void> {
  return writePrivate(notePath(folder), JSON.stringify(holder));
}

export function withdrawHolder(folder: string): Promise<void> {
  return rm(notePath(folder), { force: true });
}

/** The live backend that holds the folder. A killed one leaves its note behind, and its port may be another's by now. */
export async function findHolder(folder: string): Promise<Holder | undefined> {
  const note = await readIfPresent(notePath(folder));
  if (!note) return undefined;
  try {
    const holder = holderSchema.parse(JSON.parse(note.toString()));
    process.kill(holder.pid, 0);
    const reply = await sendRequest(new URL(`${holder.url}/health`), { signal: AbortSignal.timeout(5000) });
    reply.body.destroy();
    return reply.headers.get(INSTANCE_HEADER) === holder.instance ? holder : undefined;
  } catch {
    return undefined;
  }
}
