import { z } from "zod";
import { nameSchema } from "../../base/names.ts";
import type { Platform } from "../../platform/platform.ts";
import { knownConnections } from "../../providers/connection/registry.ts";
import { callsTools } from "../../providers/model/known-models.ts";
import { splitModel } from "../agent.ts";
import { MAX_NODES } from "../schema.ts";
import type { ValidationContext } from "../validate.ts";
import { knownDatasets } from "./dataset-pins.ts";

/** Finds the datasets that a document names, whatever else is wrong with it. */
const listingSchema = z.object({
  nodes: z.record(z.string(), z.object({ datasets: z.array(nameSchema.catch("")) }).catch({ datasets: [] })),
});

/** Ten per node. A document that names more fails validation anyway. */
const MAX_DATASETS = 10 * MAX_NODES;

export function datasetsNamedIn(document: unknown): string[] {
  return Object.values(listingSchema.safeParse(document).data?.nodes ?? {}).flatMap(({ datasets }) => datasets);
}

export function contextOf(platform: Platform, document: unknown): Promise<ValidationContext> {
  return contextWith(platform, datasetsNamedIn(document));
}

export async function contextWith(platform: Platform, named: Iterable<string>): Promise<ValidationContext> {
  const names = [...new Set(named)].filter(Boolean).slice(0, MAX_DATASETS);
  const [connections, datasets] = await Promise.all([knownConnections(platform), knownDatasets(platform, names)]);
  return { ...connections, datasets, callsTools: (model: string) => callsTools(splitModel(model).model) };
}
