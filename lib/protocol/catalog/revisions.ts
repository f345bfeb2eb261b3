import { z } from "zod";
import type { Precondition, Tagged } from "../../base/precondition.ts";
import { problemSchema } from "../../base/problem.ts";
import { invalid, Refusal } from "../../base/refusal.ts";
import type { Platform } from "../../platform/platform.ts";
import { addRevision, endTrial, type ProtocolRecord, type RevisionRecord, readDraft } from "../../store/protocols.ts";
import { type Actor, actorSchema, formatOf } from "../../store/record.ts";
import { needsFormat2 } from "../format.ts";
import type { Protocol } from "../schema.ts";
import { type Checked, checkDocument, checkSource, protocolEtag, requireEtag, touchProtocol } from "./drafts.ts";
import { readRevision, requireProtocol, requireRevision } from "./stored-revision.ts";

export const revisionSchema = z
  .object({
    revision: z.number().int(),
    live: z.boolean(),
    trial: z.boolean().describe("It was published with `live: false`, and has never been live"),
    createdAt: z.string(),
    createdBy: actorSchema,
  })
  .meta({ id: "Revision" });
export type Revision = z.infer<typeof revisionSchema>;

export const publishedSchema = revisionSchema.extend({ warnings: z.array(problemSchema) }).meta({ id: "Published" });

export function revisionOf(protocol: ProtocolRecord, record: RevisionRecord): Revision {
  const { revision, createdAt, createdBy } = record;
  const live = protocol.live === revision;
  return { revision, live, trial: !live && record.trial === true, createdAt, createdBy };
}

/** Checks the given document or its text. Without one, checks the stored draft. */
export async function checkGivenOrDraft(
  platform: Platform,
  name: string,
  document: unknown,
  precondition: Precondition = {},
): Promise<Checked> {
  if (typeof document === "string") return checkSource(platform, name, document);
  if (document !== undefined) return checkDocument(platform, name, document);
  const record = await requireProtocol(platform, name);
  requireEtag(precondition, name, record);
  const source = (await readDraft(platform, record))?.source;
  if (source === undefined) throw new Refusal("conflict", `"${name}" has no draft; put one, or send a "protocol"`);
  return checkSource(platform, name, source);
}

export async function publish(
  platform: Platform,
  name: string,
  request: { protocol?: unknown; live: boolean },
  actor: Actor,
  precondition: Precondition,
): Promise<Tagged<z.infer<typeof publishedSchema>>> {
  const { protocol, problems, warnings } = await checkGivenOrDraft(platform, name, request.protocol, precondition);
  if (!protocol || problems.length > 0) throw invalid(problems);
  // The protocol's record comes first, so that there is never a revision that can't be listed or deleted.
  const touched = await touchProtocol(platform, name, actor, {}, precondition);
  const format = formatOf(needsFormat2(protocol));
  const revision = await addRevision(platform, name, protocol, format, actor, request.live ? undefined : true);
  // `If-Match` is checked again when `live` changes. Losing that race only leaves a revision that isn't live.
  const { ifMatch } = precondition;
  const record = request.live ? await touchProtocol(platform, name, actor, { live: revision }, { ifMatch }) : touched;
  const stored = await requireRevision(platform, name, revision);
  if (request.live && stored.trial) await endTrial(platform, name, revision);
  return { value: { ...revisionOf(record, stored), warnings }, etag: protocolEtag(record) };
}

export async function setLive(
  platform: Platform,
  name: string,
  revision: number,
  actor: Actor,
  precondition: Precondition,
): Promise<Tagged<Revision>> {
  await requireProtocol(platform, name);
  const record = await requireRevision(platform, name, revision);
  const protocol = await touchProtocol(platform, name, actor, { live: revision }, precondition);
  if (record.trial) await endTrial(platform, name, revision);
  return { value: revisionOf(protocol, record), etag: protocolEtag(protocol) };
}

export async function loadRevision(
  platform: Platform,
  name: string,
  revision?: number,
): Promise<Revision & { protocol: Protocol }> {
  const { owner, record, protocol } = await readRevision(platform, name, revision);
  return { ...revisionOf(owner, record), protocol };
}
