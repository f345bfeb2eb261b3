import { valueAt } from "../base/json.ts";
import { nameSchema } from "../base/names.ts";
import { type Problem, parseWith } from "../base/problem.ts";
import { Refusal } from "../base/refusal.ts";
import type { Platform } from "../platform/platform.ts";
import type { Findings } from "../protocol/catalog/drafts.ts";
import { checkGivenOrDraft } from "../protocol/catalog/revisions.ts";
import { unpricedMessage, unpricedOf } from "../protocol/prices.ts";
import type { Protocol } from "../protocol/schema.ts";
import { getExperimentRecord } from "../store/experiments.ts";
import { planOf, refuseIfLocked } from "./definition.ts";
import { rubricWarnings } from "./design/judge.ts";
import { type Experiment, experimentSchema } from "./design/schema.ts";

/** Every problem that would stop the experiment being saved or swept. Paths are relative to the request body. */
export async function checkExperiment(
  platform: Platform,
  name: string,
  request: { experiment: unknown; protocol?: unknown },
): Promise<Findings> {
  const parsed = parseWith(experimentSchema, request.experiment);
  const protocolName = nameSchema.catch(name).parse(valueAt(request.experiment, ["protocol"]));
  const given =
    request.protocol === undefined ? undefined : await checkGivenOrDraft(platform, protocolName, request.protocol);
  const inProtocol = given?.problems ?? [];
  const own = parsed.ok ? [] : parsed.problems;
  // Skipped for an invalid protocol, since every cell would repeat its problems.
  if (parsed.ok && inProtocol.length === 0)
    own.push(...(await problemsOf(platform, name, parsed.value, given?.protocol)));
  return {
    problems: [...under("protocol", inProtocol), ...under("experiment", own)],
    warnings: [
      ...under("protocol", given?.warnings ?? []),
      ...under("experiment", parsed.ok ? rubricWarnings(parsed.value) : []),
    ],
  };
}

async function problemsOf(
  platform: Platform,
  name: string,
  experiment: Experiment,
  base?: Protocol,
): Promise<Problem[]> {
  try {
    const stored = await getExperimentRecord(platform, name);
    const { plan } = await planOf(platform, name, experiment, stored, base);
    const unpriced = plan.hasCaps ? await unpricedOf(platform, plan.models) : [];
    const locked = await refuseIfLocked(platform, stored, plan).then(
      () => [],
      (error) => problemsIn(error, ""),
    );
    return [...unpriced.map((model) => ({ path: "", message: unpricedMessage(model) })), ...locked];
  } catch (error) {
    return problemsIn(error, "protocol");
  }
}

/** A refusal's problems. `path` is used if it lists none, as for a missing protocol or revision. */
function problemsIn(error: unknown, path: string): Problem[] {
  if (!(error instanceof Refusal)) throw error;
  return error.problems ?? [{ path, message: error.message }];
}

function under(key: string, problems: Problem[]): Problem[] {
  return problems.map((problem) => ({ ...problem, path: problem.path ? `${key}.${problem.path}` : key }));
}
