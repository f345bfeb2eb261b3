import { z } from "zod";
import type { Secrets } from "../platform.ts";
import { readIfPresent, writePrivate } from "./files.ts";

export const SECRETS_FILE = "secrets.json";

const fileSchema = z.object({ format: z.literal(1), secrets: z.record(z.string(), z.string()) });

export async function readSecrets(path: string): Promise<Map<string, string>> {
  const stored = await readIfPresent(path);
  return new Map(Object.entries(stored ? fileSchema.parse(JSON.parse(stored.toString())).secrets : {}));
}

export function writeSecrets(path: string, secrets: Map<string, string>): Promise<void> {
  return writePrivate(path, JSON.stringify({ format: 1, secrets: Object.fromEntries(secrets) }, null, 2));
}

/** Only the process that holds the data folder writes this file, so it is read once. */
export async function fileSecrets(path: string): Promise<Secrets> {
  let secrets = await readSecrets(path);
  let last: Promise<unknown> = Promise.resolve();

  /** One change at a time, and it counts only once it is on disk. `edit` says whether it changed anything. */
  function change(edit: (next: Map<string, string>) => unknown): Promise<void> {
    const done = last.then(async () => {
      const next = new Map(secrets);
      if (!edit(next)) return;
      await writeSecrets(path, next);
      secrets = next;
    });
    last = done.catch(() => {});
    return done;
  }

  return {
    create: (name: string, value: string): Promise<void> => change((next) => !next.has(name) && next.set(name, value)),
    get: async (name: string): Promise<string | undefined> => secrets.get(name),
    delete: (name: string): Promise<void> => change((next) => next.delete(name)),
  };
}
