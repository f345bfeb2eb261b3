import pMap from "p-map";
import { contextOf } from "../catalog/context.ts";
import { loadRevision } from "../catalog/revisions.ts";
import { type Pin, pinDatasets } from "../dataset/pins.ts";
import { caseInput } from "../design/cases.ts";
import { fingerprintOf, partsOf } from "../design/fingerprint.ts";
import { judgesOf } from "../design/judge.ts";
import type { Experiment } from "../design/schema.ts";
import { documentsOf, validateDesign } from "../design/validate.ts";
import type { Platform, Storage } from "../platform/platform.ts";
import { etagOf, type Precondition, requirePrecondition } from "../precondition.ts";
import { modelsOf } from "../protocol/agent.ts";
import { datasetsOf } from "../protocol/datasets.ts";
import { needsFormat2 } from "../protocol/format.ts";
import { resolveInputs } from "../protocol/inputs.ts";
import type { Problem } from "../protocol/problem.ts";
import type { Protocol } from "../protocol/schema.ts";
import { invalid, Refusal } from "../refusal.ts";
import { SMALL_INLINE_BYTES, writeBody } from "../store/body.ts";
import {
  changeExperimentRecord,
  deleteExperimentRecords,
  type ExperimentRecord,
  getExperimentRecord,
  putParts,
} from "../store/experiments.ts";
import { FOLDERS } from "../store/layout.ts";
import { type Actor, type Format, formatOf } from "../store/record.ts";
import { getSweepRecord, isGoing } from "../store/sweeps.ts";
import { MAX_RUNS, readCases } from "./cases.ts";
import { withFingerprints } from "./fingerprints.ts";
import { type Case, type Plan, readPlan } from "./plan.ts";

const MAX_CASE_PROBLEMS = 20;

export async function requireExperiment(storage: Storage, name: string): Promise<ExperimentRecord> {
  const record = await getExperimentRecord(storage, name);
  if (!record) throw new Refusal("not_found", `There is no experiment named "${name}"`);
  return record;
}

export function pinsOf(protocol: Protocol, pins: Pin[]): Pin[] {
  const names = datasetsOf(protocol);
  return pins.filter(({ name }) => names.includes(name));
}

export function refuseTooManyRuns(
  { cells, cases }: Pick<Plan, "cells" | "cases">,
  replicates: number,
  path: string,
): void {
  const runs = cells.length * cases.length * replicates;
  if (runs > MAX_RUNS)
    throw invalid([{ path, message: `this makes ${runs} runs, and an experiment may have ${MAX_RUNS}` }]);
}

/** Cases that a run would refuse, found now and not in the middle of a sweep. */
function caseProblems(protocols: Protocol[], experiment: Experiment, cases: Case[]): Problem[] {
  const problems: Problem[] = [];
  for (const protocol of new Map(protocols.map((each) => [JSON.stringify(each.inputs), each])).values()) {
    for (const { id, row } of cases) {
      const input = resolveInputs(protocol, caseInput(protocol, experiment, row));
      for (const { path, message } of input.ok ? [] : input.problems) {
        problems.push(row ? { path: "cases", message: `case ${id}: ${path} ${message}` } : { path, message });
      }
      if (problems.length >= MAX_CASE_PROBLEMS) return problems;
    }
  }
  return problems;
}

/** `unpublished` stands in for the protocol that the experiment names. A plan made from it is only for checking. */
export async function planOf(
  platform: Platform,
  name: string,
  experiment: Experiment,
  stored: ExperimentRecord | undefined,
  unpublished?: Protocol,
): Promise<{ plan: Plan; parts: Record<string, string>[]; format: Format }> {
  if ((experiment.name ?? name) !== name) {
    throw invalid([{ path: "name", message: `is "${experiment.name}", but the URL says "${name}"` }]);
  }
  const before = stored && (await readPlan(platform, stored.plan));
  const { protocol: base, revision } = unpublished
    ? { protocol: unpublished, revision: 0 }
    : await loadRevision(platform, experiment.protocol, experiment.revision);
  const { cases, columns } = await readCases(platform, experiment);
  const context = await contextOf(platform, ...documentsOf(base, experiment));
  const { cells, problems } = validateDesign(base, experiment, context, columns);
  if (problems.length > 0) throw invalid(problems);
  const protocols = cells.map((cell) => cell.protocol);
  const pins = [...(await pinDatasets(platform, protocols.flatMap(datasetsOf))).values()];
  const parts = protocols.map((protocol) => partsOf(protocol, pinsOf(protocol, pins), experiment.input ?? {}));
  const contents = cells.map(({ label, levels }, index) => ({
    label,
    levels,
    content: fingerprintOf(parts[index] ?? {}),
  }));
  const models = [...protocols.flatMap(modelsOf), ...judgesOf(experiment).map(({ judge }) => judge)].map(
    ({ model }) => model,
  );
  const plan: Plan = {
    experiment,
    revision,
    base,
    pins,
    cells: withFingerprints(contents, before?.cells ?? []),
    cases,
    models: [...new Set(models)],
    hasCaps: protocols.some(({ limits }) => limits.costUsd !== undefined),
  };
  refuseTooManyRuns(plan, experiment.replicates, "replicates");
  const unfit = caseProblems(protocols, experiment, cases);
  if (unfit.length > 0) throw invalid(unfit);
  const hasBounds = Object.values(experiment.metrics).some(({ bounds }) => bounds);
  return { plan, parts, format: formatOf(hasBounds || [base, ...protocols].some(needsFormat2)) };
}

/** All of a plan that a lock protects. */
function lockedPart({ experiment, cells, cases }: Plan): string {
  const { replicates: _replicates, locked: _locked, revision: _revision, name: _name, ...design } = experiment;
  return JSON.stringify([design, cells, cases.map(({ hash }) => hash)]);
}

export async function refuseIfLocked(
  storage: Storage,
  current: ExperimentRecord | undefined,
  plan: Plan,
): Promise<void> {
  if (current?.locked && lockedPart(await readPlan(storage, current.plan)) !== lockedPart(plan)) {
    throw new Refusal(
      "conflict",
      `"${current.name}" is locked: only its replicates may change. Put it unchanged with locked: false first`,
    );
  }
}

export function experimentEtag({ plan, replicates }: Pick<ExperimentRecord, "plan" | "replicates">): string {
  return etagOf(plan, replicates);
}

export async function putExperiment(
  platform: Platform,
  name: string,
  experiment: Experiment,
  actor: Actor,
  precondition: Precondition,
): Promise<ExperimentRecord> {
  const stored = await getExperimentRecord(platform, name);
  const { plan, parts, format } = await planOf(platform, name, experiment, stored);
  const folder = FOLDERS.experiment(name);
  const written = await changeExperimentRecord(platform, name, async (current) => {
    const next = {
      plan: await writeBody(platform.blobs, folder, plan, SMALL_INLINE_BYTES),
      replicates: experiment.replicates,
    };
    requirePrecondition(precondition, `experiment "${name}"`, current && experimentEtag(current), experimentEtag(next));
    await refuseIfLocked(platform, current, plan);
    const keep = async ({ fingerprint }: Plan["cells"][number], index: number): Promise<void> =>
      putParts(platform, name, fingerprint, await writeBody(platform.blobs, folder, parts[index]));
    await pMap(plan.cells, keep, { concurrency: 16 });
    return {
      format,
      name,
      protocol: experiment.protocol,
      revision: plan.revision,
      ...next,
      locked: experiment.locked,
      sweep: current?.sweep,
      updatedAt: new Date().toISOString(),
      updatedBy: actor,
    };
  });
  return written ?? requireExperiment(platform, name);
}

/** An experiment has one sweep at a time, and a paused one is still that one. */
export async function refuseWhileSweeping(storage: Storage, { name, sweep: id }: ExperimentRecord): Promise<void> {
  const sweep = id === undefined ? undefined : await getSweepRecord(storage, id);
  if (sweep && (isGoing(sweep) || sweep.status === "paused")) {
    throw new Refusal("conflict", `The sweep ${id} of "${name}" is ${sweep.status}; let it end, or cancel it`);
  }
}

/** Its runs are kept. */
export async function deleteExperiment(storage: Storage, name: string): Promise<void> {
  const record = await requireExperiment(storage, name);
  if (record.locked) throw new Refusal("conflict", `"${name}" is locked; put it with locked: false first`);
  await refuseWhileSweeping(storage, record);
  await deleteExperimentRecords(storage, name);
}
