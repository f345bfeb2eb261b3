import pMap from "p-map";
import { z } from "zod";
import { nameSchema } from "../../base/names.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Platform } from "../../platform/platform.ts";
import { knownConnections } from "../../providers/connection/registry.ts";
import { callsTools } from "../../providers/model/known-models.ts";
import { splitModel } from "../agent.ts";
import { childKey } from "../children.ts";
import { datasetsOf } from "../datasets.ts";
import type { KnownProtocols, Published } from "../linking.ts";
import { type ChildNode, MAX_NODES, protocolNodeSchema } from "../schema.ts";
import type { ValidationContext } from "../validate.ts";
import { knownDatasets } from "./dataset-pins.ts";
import { readRevision } from "./stored-revision.ts";

/** Finds the datasets that a document names, whatever else is wrong with it. */
const listingSchema = z.object({
  nodes: z.record(z.string(), z.object({ datasets: z.array(nameSchema.catch("")) }).catch({ datasets: [] })),
});

/** Ten per node. A document that names more fails validation anyway. */
const MAX_DATASETS = 10 * MAX_NODES;

export function datasetsNamedIn(document: unknown): string[] {
  return Object.values(listingSchema.safeParse(document).data?.nodes ?? {}).flatMap(({ datasets }) => datasets);
}

const childSchema = protocolNodeSchema.pick({ type: true, protocol: true, revision: true }).strip();
const childrenSchema = z.object({ nodes: z.record(z.string(), childSchema.optional().catch(undefined)) });

export type NamedChild = Pick<ChildNode, "protocol" | "revision">;

export function childrenNamedIn(document: unknown): NamedChild[] {
  return Object.values(childrenSchema.safeParse(document).data?.nodes ?? {}).filter((child) => child !== undefined);
}

async function knownProtocols(platform: Platform, named: NamedChild[]): Promise<KnownProtocols> {
  const distinct = [...new Map(named.map((child) => [childKey(child), child]))].slice(0, MAX_NODES);
  const read = ({ protocol: name, revision }: NamedChild): Promise<Published | string> =>
    readRevision(platform, name, revision).then(
      ({ record, protocol }) => ({ revision: record.revision, protocol }),
      (error: unknown) => (error instanceof Refusal ? error.message : Promise.reject(error)),
    );
  return new Map(await pMap(distinct, async ([key, child]) => [key, await read(child)] as const, { concurrency: 8 }));
}

export function contextOf(platform: Platform, document: unknown): Promise<ValidationContext> {
  return contextWith(platform, datasetsNamedIn(document), childrenNamedIn(document));
}

export async function contextWith(
  platform: Platform,
  named: Iterable<string>,
  children: NamedChild[] = [],
): Promise<ValidationContext> {
  const protocols = await knownProtocols(platform, children);
  const inherited = [...protocols.values()].flatMap((found) =>
    typeof found === "string" ? [] : datasetsOf(found.protocol),
  );
  const names = [...new Set([...named, ...inherited])].filter(Boolean).slice(0, MAX_DATASETS);
  const [connections, datasets] = await Promise.all([knownConnections(platform), knownDatasets(platform, names)]);
  return { ...connections, datasets, protocols, callsTools: (model: string) => callsTools(splitModel(model).model) };
}
