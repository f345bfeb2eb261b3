import { z } from "zod";
import { nameSchema } from "../../base/names.ts";
import { invalid, Refusal } from "../../base/refusal.ts";
import type { Platform } from "../../platform/platform.ts";
import { knownOf, pinDatasets } from "../../protocol/catalog/dataset-pins.ts";
import { staleLinks } from "../../protocol/catalog/links.ts";
import { loadRevision } from "../../protocol/catalog/revisions.ts";
import { datasetsOf } from "../../protocol/datasets.ts";
import { needsFormat2 } from "../../protocol/format.ts";
import { resolveInputs } from "../../protocol/inputs.ts";
import { unpricedModels } from "../../protocol/prices.ts";
import { validateProtocol } from "../../protocol/validate.ts";
import { knownConnections } from "../../providers/connection/registry.ts";
import { createOnce } from "../../store/create-once.ts";
import { type Actor, formatOf } from "../../store/record.ts";
import { createRunRecord, getRunRecord, type RunRecord } from "../../store/runs.ts";
import { getThreadRecord } from "../../store/threads.ts";
import { tryStartExecution } from "./execution.ts";
import type { RunPlatform } from "./kind.ts";
import { type Spec, writeSpec } from "./spec.ts";

const MAX_TAGS = 20;
const MAX_QUEUED = 500;

export const newRunSchema = z
  .strictObject({
    protocol: nameSchema,
    revision: z.number().int().positive().optional().describe("The live one by default"),
    input: z.record(z.string(), z.unknown()).default({}),
    tags: z
      .record(
        z.string().regex(/^[A-Za-z0-9][\w./-]{0,63}$/, "a tag's name is up to 64 letters, digits and _ . / -"),
        z.string().max(256),
      )
      .refine((tags) => Object.keys(tags).length <= MAX_TAGS, `a run may have ${MAX_TAGS} tags at most`)
      .default({}),
    thread: nameSchema
      .optional()
      .describe("Runs with the same name here go one at a time, in order, and can see the earlier ones"),
  })
  .meta({ id: "NewRun" });
export type NewRun = z.infer<typeof newRunSchema>;

/** JSON with every object's keys in order, so that a retry may serialise its body another way. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, inner: unknown) =>
    inner && typeof inner === "object" && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

type RunFacts = Omit<RunRecord, "status" | "epoch" | "round" | "deaths" | "createdAt">;
type Identity = Pick<RunRecord, "id" | "requestHash" | "createdBy">;
type CreateRequest = { request: object; actor: Actor; idempotencyKey: string | undefined };

/** Stores the run that `make` builds, or returns the one that this idempotency key already started. */
export function storeOnce(
  platform: Platform,
  { request, actor, idempotencyKey }: CreateRequest,
  make: (identity: Identity) => Promise<RunRecord>,
): Promise<RunRecord> {
  return createOnce({
    idPrefix: "run",
    scope: actor.id,
    idempotencyKey,
    request: canonical(request),
    async read(id) {
      const run = await getRunRecord(platform, id);
      if (!run?.deleting) return run;
      const advice = "try again in a minute, or send another key";
      throw new Refusal("conflict", `This Idempotency-Key's run is being deleted; ${advice}`);
    },
    async create(identity) {
      const run = await make({ ...identity, createdBy: actor });
      return (await createRunRecord(platform, run)) ? run : undefined;
    },
  });
}

export async function startRun(
  platform: RunPlatform,
  request: NewRun,
  actor: Actor,
  idempotencyKey?: string,
): Promise<RunRecord> {
  const run = await storeOnce(platform, { request, actor, idempotencyKey }, (identity) =>
    newRun(platform, identity, request),
  );
  return run.status === "pending" ? tryStartExecution(platform, run) : run;
}

async function newRun(platform: Platform, identity: Identity, request: NewRun): Promise<RunRecord> {
  const { protocol, revision } = await loadRevision(platform, request.protocol, request.revision);
  const [connections, pins] = await Promise.all([
    knownConnections(platform),
    pinDatasets(platform, datasetsOf(protocol)),
  ]);
  // It was valid when it was published, but a connection or a dataset may have gone since.
  const validated = validateProtocol(protocol, { ...connections, datasets: knownOf(pins) }, protocol);
  const problems = [...validated.problems, ...(await unpricedModels(platform, protocol))];
  const input = resolveInputs(protocol, request.input);
  if (!input.ok || problems.length > 0) throw invalid([...(input.ok ? [] : input.problems), ...problems]);
  const spec = { protocol, input: input.value, pins: [...pins.values()] };
  const thread = request.thread === undefined ? undefined : await placeOnThread(platform, request.thread);
  return runRecordOf(platform, { ...identity, revision, tags: Object.entries(request.tags), thread }, spec);
}

async function placeOnThread(platform: Platform, name: string): Promise<RunRecord["thread"]> {
  const { deleting, queue = [] } = (await getThreadRecord(platform, name)) ?? {};
  if (deleting)
    throw new Refusal("conflict", `The thread "${name}" is being deleted; repeat its DELETE if that was cut short`);
  if (queue.length >= MAX_QUEUED)
    throw new Refusal("conflict", `The thread "${name}" already has ${MAX_QUEUED} runs in its queue`);
  return { name, isQueued: true };
}

/** A run that is ready to be stored, its spec already written. */
export async function runRecordOf(
  platform: Platform,
  identity: Omit<RunFacts, "format" | "protocol" | "spec">,
  spec: Spec,
): Promise<RunRecord> {
  const staleEdges = spec.protocol.strategy === "peer" ? await staleLinks(platform, spec.protocol) : undefined;
  const body = await writeSpec(platform, identity.id, { ...spec, staleEdges });
  return freshRun({
    ...identity,
    format: formatOf(needsFormat2(spec.protocol) || identity.thread !== undefined),
    protocol: spec.protocol.name,
    spec: body,
  });
}

export function freshRun(facts: RunFacts): RunRecord {
  const createdAt = new Date().toISOString();
  return { ...facts, status: "pending", epoch: 1, round: 0, deaths: 0, createdAt };
}
