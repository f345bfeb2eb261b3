import pMap from "p-map";
import { z } from "zod";
import type { Storage } from "../../platform/platform.ts";
import { currentVersion } from "../../store/dataset-versions.ts";
import { storedTableSchema } from "../../store/tables.ts";

/** A snapshot of the dataset version that a run uses, so that later versions don't affect the run. */
export const pinSchema = z.object({
  name: z.string(),
  version: z.number(),
  table: storedTableSchema,
  dictionary: z.record(z.string(), z.string()),
});
export type Pin = z.infer<typeof pinSchema>;

export type KnownDataset = { isSplit: boolean; hasTarget: boolean };

const CONCURRENCY = 8;

/** The newest ready version of each of these datasets that exists. */
export async function pinDatasets(storage: Storage, names: Iterable<string>): Promise<Map<string, Pin>> {
  const versions = await pMap(new Set(names), (name) => currentVersion(storage, name), { concurrency: CONCURRENCY });
  const pins = new Map<string, Pin>();
  for (const { record, contents } of versions.filter((version) => version !== undefined)) {
    const { name, version } = record;
    pins.set(name, { name, version, table: contents.table, dictionary: contents.dictionary });
  }
  return pins;
}

export async function knownDatasets(storage: Storage, names: string[]): Promise<Map<string, KnownDataset>> {
  return knownOf(await pinDatasets(storage, names));
}

export function knownOf(pins: ReadonlyMap<string, Pin>): Map<string, KnownDataset> {
  return new Map(
    [...pins].map(([name, { table }]) => [
      name,
      { isSplit: table.test !== undefined, hasTarget: table.target !== undefined },
    ]),
  );
}
