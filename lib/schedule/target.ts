import { loadRevision } from "../catalog/revisions.ts";
import { requireExperiment } from "../experiment/definition.ts";
import type { Platform } from "../platform/platform.ts";
import { resolveInputs } from "../protocol/inputs.ts";
import { parseWith } from "../protocol/problem.ts";
import { accepted, invalid, Refusal } from "../refusal.ts";
import { runTargetSchema, sweepTargetSchema, type Target } from "./schema.ts";

/** Refuses now what a tick would be refused later, when nobody is watching. */
export async function checkedTarget(platform: Platform, given: Record<string, unknown>): Promise<Target> {
  const isSweep = "experiment" in given;
  if (isSweep === "protocol" in given) {
    throw invalid([{ path: "target", message: 'must name either an "experiment" or a "protocol"' }]);
  }
  try {
    return await (isSweep ? sweepTarget(platform, given) : runTarget(platform, given));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const faults = error.problems ?? [{ path: isSweep ? "experiment" : "protocol", message: error.message }];
    throw invalid(faults.map(({ path, message }) => ({ path: path ? `target.${path}` : "target", message })));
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
