import { requireBacklog } from "../../backlog/record.ts";
import { parseWith } from "../../base/problem.ts";
import { accepted, invalid, Refusal } from "../../base/refusal.ts";
import { requireExperiment } from "../../experiment/definition.ts";
import type { Platform } from "../../platform/platform.ts";
import { loadRevision } from "../../protocol/catalog/revisions.ts";
import { resolveInputs } from "../../protocol/inputs.ts";
import { backlogTargetSchema, runTargetSchema, sweepTargetSchema, type Target } from "./schema.ts";

const KINDS = { experiment: sweepTarget, protocol: runTarget, backlog: backlogTarget };

/** Validates the target now, since a later tick would fail with nobody watching. */
export async function checkedTarget(platform: Platform, given: Record<string, unknown>): Promise<Target> {
  const [named, ...others] = Object.entries(KINDS).filter(([kind]) => kind in given);
  if (!named || others.length > 0) {
    throw invalid([{ path: "target", message: 'must name one of an "experiment", a "protocol" and a "backlog"' }]);
  }
  const [kind, check] = named;
  try {
    return await check(platform, given);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const problems = error.problems ?? [{ path: kind, message: error.message }];
    throw invalid(problems.map(({ path, message }) => ({ path: path ? `target.${path}` : "target", message })));
  }
}

async function sweepTarget(platform: Platform, given: unknown): Promise<Target> {
  const target = accepted(parseWith(sweepTargetSchema, given));
  await requireExperiment(platform, target.experiment);
  return target;
}

async function runTarget(platform: Platform, given: unknown): Promise<Target> {
  const target = accepted(parseWith(runTargetSchema, given));
  const { protocol } = await loadRevision(platform, target.protocol);
  accepted(resolveInputs(protocol, target.input));
  return target;
}

async function backlogTarget(platform: Platform, given: unknown): Promise<Target> {
  const target = accepted(parseWith(backlogTargetSchema, given));
  await requireBacklog(platform, target.backlog);
  return target;
}
