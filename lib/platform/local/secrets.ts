import { z } from "zod";
import type { Secrets } from "../platform.ts";
import { readIfPresent, writePrivate } from "./files.ts";

const fileSchema = z.object({ format: z.literal(1), secrets: z.record(z.string(), z.string()) });

/** Only the process that holds the data folder opens this file, so it is read once. */
export async function fileSecrets(path: string): Promise<Secrets> {
  const stored = await readIfPresent(path);
  const secrets = new Map(Object.entries(stored ? fileSchema.parse(JSON.parse(stored.toString())).secrets : {}));
  const save = (): Promise<void> =>
    writePrivate(path, JSON.stringify({ format: 1, secrets: Object.fromEntries(secrets) }, null, 2));
  return {
    async create(name: string, value: string): Promise<void> {
      if (!secrets.has(name)) secrets.set(name, value);
      await save();
    },
    get: async (name: string): Promise<string | undefined> => secrets.get(name),
    async delete(name: string): Promise<void> {
      if (secrets.delete(name)) await save();
    },
  };
}
