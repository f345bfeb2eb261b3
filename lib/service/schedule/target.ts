import { requireBacklog } from "../../backlog/record.ts";
import { parseWith } from "../../base/problem.ts";
import { accepted, invalid, Refusal } from "../../base/refusal.ts";
import { requireExperiment } from "../../experiment/definition.ts";
import type { Platform } from "../../platform/platform.ts";
import { loadRevision } from "../../protocol/catalog/revisions.ts";
import { openInputFiles } from "../../protocol/file/given.ts";
import { HeldFile } from "../../protocol/file/held.ts";
import { resolveInputs } from "../../protocol/inputs.ts";
import type { ScheduleRecord } from "../../store/schedules.ts";
import { backlogTargetSchema, runTargetSchema, sweepTargetSchema, type Target } from "./schema.ts";

/** `files` are those that the schedule must keep for its runs. */
type Checked = { target: Target; files?: Record<string, HeldFile> };

const KINDS = { experiment: sweepTarget, protocol: runTarget, backlog: backlogTarget };

/** Validates the target now, since a later tick would fail with nobody watching. */
export async function checkedTarget(
  platform: Platform,
  given: Record<string, unknown>,
  known: HeldFile[],
): Promise<Checked> {
  const [named, ...others] = Object.entries(KINDS).filter(([kind]) => kind in given);
  if (!named || others.length > 0) {
    throw invalid([{ path: "target", message: 'must name one of an "experiment", a "protocol" and a "backlog"' }]);
  }
  const [kind, check] = named;
  try {
    return await check(platform, given, known);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const problems = error.problems ?? [{ path: kind, message: error.message }];
    throw invalid(problems.map(({ path, message }) => ({ path: path ? `target.${path}` : "target", message })));
  }
}

async function sweepTarget(platform: Platform, given: unknown): Promise<Checked> {
  const target = accepted(parseWith(sweepTargetSchema, given));
  await requireExperiment(platform, target.experiment);
  return { target };
}

async function runTarget(platform: Platform, given: unknown, known: HeldFile[]): Promise<Checked> {
  const target = accepted(parseWith(runTargetSchema, given));
  const { protocol } = await loadRevision(platform, target.protocol);
  const { input, files } = await openInputFiles(platform, protocol, target.input, known);
  accepted(resolveInputs(protocol, input));
  return { target: { ...target, input }, files };
}

async function backlogTarget(platform: Platform, given: unknown): Promise<Checked> {
  const target = accepted(parseWith(backlogTargetSchema, given));
  await requireBacklog(platform, target.backlog);
  return { target };
}

/** The files that a schedule keeps, by input. */
export function filesOf({ name, files = {} }: ScheduleRecord): Record<string, HeldFile> {
  const held = Object.entries(files).map(([input, file]) => [input, new HeldFile(file, ["schedule", name])]);
  return Object.fromEntries(held);
}
