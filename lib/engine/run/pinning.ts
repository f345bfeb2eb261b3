import { runPaced } from "../../base/pace.ts";
import type { Problem } from "../../base/problem.ts";
import { invalid } from "../../base/refusal.ts";
import type { Platform } from "../../platform/platform.ts";
import { contextOf } from "../../protocol/catalog/context.ts";
import { knownOf, type Pin, pinDatasets } from "../../protocol/catalog/dataset-pins.ts";
import { loadRevision } from "../../protocol/catalog/revisions.ts";
import { datasetsOf } from "../../protocol/datasets.ts";
import { unpricedModels } from "../../protocol/prices.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { validateInSteps, validateProtocol } from "../../protocol/validate.ts";
import { knownConnections } from "../../providers/connection/registry.ts";
import { withoutFiles } from "../../store/tables.ts";
import { replayContext } from "../reuse/replay-context.ts";
import type { Spec } from "./spec.ts";

// The protocol and the dataset versions that a new run is pinned to.

type Request = { protocol: string; revision?: number; document?: unknown; thread?: string };

type Pinned = { protocol: Protocol; revision: number; pins: Pin[]; problems: Problem[] };

export async function publishedProtocol(platform: Platform, request: Request): Promise<Pinned> {
  if (request.document) throw invalid([{ path: "document", message: "needs reuse.strict; publish it to run it" }]);
  const { protocol, revision } = await loadRevision(platform, request.protocol, request.revision);
  const [connections, pins] = await Promise.all([
    knownConnections(platform),
    pinDatasets(platform, datasetsOf(protocol)),
  ]);
  // It was valid when it was published, but a connection or a dataset may have gone since.
  const validated = validateProtocol(protocol, { ...connections, datasets: knownOf(pins) }, protocol);
  const problems = [...validated.problems, ...(await unpricedModels(platform, protocol))];
  return { protocol, revision, pins: [...pins.values()], problems };
}

/** For a strict run, which needs nothing of the deployment that its source can stand in for. */
export async function replayedProtocol(platform: Platform, request: Request, source: Spec): Promise<Pinned> {
  if (request.thread !== undefined) throw invalid([{ path: "thread", message: "can't take a strict replay" }]);
  const { protocol, revision } = await (request.document
    ? givenProtocol(platform, request, source)
    : loadRevision(platform, request.protocol, request.revision));
  const pins = await pinDatasets(platform, datasetsOf(protocol));
  for (const pin of source.pins ?? []) {
    if (!pins.has(pin.name)) pins.set(pin.name, { ...pin, table: withoutFiles(pin.table) });
  }
  const pinned = datasetsOf(protocol).flatMap((name) => pins.get(name) ?? []);
  const { problems } = validateProtocol(protocol, replayContext({ ...source, pins: pinned }), protocol);
  return { protocol, revision, pins: pinned, problems };
}

async function givenProtocol(
  platform: Platform,
  { protocol: name, revision, document }: Request,
  source: Spec,
): Promise<Pick<Pinned, "protocol" | "revision">> {
  if (revision !== undefined) throw invalid([{ path: "revision", message: "can't be given with a document" }]);
  const context = replayContext(source, await contextOf(platform, document));
  const { protocol, problems } = await runPaced(validateInSteps(document, context));
  if (!protocol || problems.length > 0) throw invalid(problems);
  if (protocol.name === name) return { protocol, revision: 0 };
  throw invalid([{ path: "name", message: `is "${protocol.name}", but the request says "${name}"` }]);
}
