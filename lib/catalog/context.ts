import { z } from "zod";
import { knownConnections } from "../connection/registry.ts";
import { knownDatasets } from "../dataset/pins.ts";
import { callsTools } from "../model/known-models.ts";
import type { Platform } from "../platform/platform.ts";
import { splitModel } from "../protocol/agent.ts";
import { MAX_NODES, nameSchema } from "../protocol/schema.ts";
import type { ValidationContext } from "../protocol/validate.ts";

/** Finds the datasets that a document names, whatever else is wrong with it. */
const listingSchema = z.object({
  nodes: z.record(z.string(), z.object({ datasets: z.array(nameSchema.catch("")) }).catch({ datasets: [] })),
});

/** Ten to a node. A document that names more is refused for that. */
const MAX_DATASETS = 10 * MAX_NODES;

/** What exists for a document to refer to. */
export async function contextOf(platform: Platform, ...documents: unknown[]): Promise<ValidationContext> {
  const nodes = documents.flatMap((document) => Object.values(listingSchema.safeParse(document).data?.nodes ?? {}));
  const names = [...new Set(nodes.flatMap(({ datasets }) => datasets))].filter(Boolean).slice(0, MAX_DATASETS);
  const [connections, datasets] = await Promise.all([knownConnections(platform), knownDatasets(platform, names)]);
  return { ...connections, datasets, callsTools: (model: string) => callsTools(splitModel(model).model) };
}
