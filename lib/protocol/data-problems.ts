import { advice, clip, nearest, quote } from "../base/phrases.ts";
import { type Problem, pathOf } from "../base/problem.ts";
import { agentNodes, listedDatasets, nodeOf, stageOf } from "./agent.ts";
import { ancestors, isTeam, leadsTo } from "./graph.ts";
import type { Subject } from "./salvage.ts";
import { datasetsWrittenBy, sharedSlotProblems } from "./shared-slots.ts";
import { MAX_STAGES } from "./stage-schema.ts";
import { stagePlan } from "./stages.ts";
import { draftRoles } from "./supervisor-roles.ts";
import { isWiringKnown } from "./wiring.ts";

export type KnownDatasets = ReadonlyMap<string, { isSplit: boolean; hasTarget: boolean }>;

export function* dataProblems(subject: Subject, known: KnownDatasets): Generator<Problem> {
  yield* datasetProblems(subject, known);
  yield* stageProblems(subject);
  if (isWiringKnown(subject)) yield* unorderedScores(subject);
  if (isWiringKnown(subject) && !isTeam(subject.protocol)) yield* sharedSlotProblems(subject.protocol);
  yield* workerStageProblems(subject);
}

function* datasetProblems(subject: Subject, known: KnownDatasets): Generator<Problem> {
  for (const [id, node] of Object.entries(subject.protocol.nodes)) {
    if (subject.lost.has(pathOf("nodes", id, "datasets"))) continue;
    for (const [index, name] of listedDatasets(node).entries()) {
      const path = pathOf("nodes", id, "datasets", index);
      const dataset = known.get(name);
      if (!dataset) yield { path, message: unknownDatasetMessage(name, known) };
      if (!dataset || node.type !== "score") continue;
      if (!dataset.hasTarget) {
        yield { path, message: `${quote(name)} has no target to predict; add it again with --target` };
      }
      if (!dataset.isSplit && !mayBeSplitBefore(subject, id, name)) {
        const remedy = `add it again with --test-size, or list it on an agent before ${clip(id)}, which can split it`;
        yield { path, message: `${quote(name)} has no test half to score on; ${remedy}` };
      }
    }
  }
}

function unknownDatasetMessage(name: string, known: KnownDatasets): string {
  const guess = nearest(name, [...known.keys()]);
  const remedy = `add it with \`consort dataset add ${name} FILE\``;
  return `unknown dataset ${quote(name)}; ${guess === undefined ? remedy : `did you mean ${quote(guess)}? If not, ${remedy}`}`;
}

/** Also true if another problem makes it impossible to tell. */
function mayBeSplitBefore(subject: Subject, id: string, dataset: string): boolean {
  const { protocol, lost } = subject;
  if (!isWiringKnown(subject)) return true;
  return ancestors(protocol, id).some((ancestor) => {
    const isUnknown = nodeOf(protocol, ancestor).type === "agent" && lost.has(pathOf("nodes", ancestor, "datasets"));
    return isUnknown || datasetsWrittenBy(protocol, ancestor).includes(dataset);
  });
}

function* stageProblems({ protocol, lost }: Subject): Generator<Problem> {
  const planned = stagePlan(protocol).map(({ id }) => id);
  if (planned.length > MAX_STAGES) {
    yield { path: "nodes", message: `name ${planned.length} stages, and a plan may have at most ${MAX_STAGES}` };
  }
  for (const [id, { datasets }] of agentNodes(protocol)) {
    const stage = stageOf(protocol, id);
    if (stage === undefined) continue;
    const path = pathOf("nodes", id, "stage");
    if (datasets.length === 0 && !lost.has(pathOf("nodes", id, "datasets"))) {
      yield { path, message: `${clip(id)} has no dataset to take through this stage; list one under datasets` };
    }
    if (!planned.includes(stage)) {
      yield { path, message: `the plan has no stage ${quote(stage)}; ${advice(stage, planned, "stages")}` };
    }
  }
}

/** A pipeline's branches share one slot, so a score node could score what another branch wrote. */
function* unorderedScores({ protocol }: Subject): Generator<Problem> {
  const nodes = isTeam(protocol) ? [] : Object.entries(protocol.nodes);
  for (const [id, score] of nodes.filter(([, { type }]) => type === "score")) {
    const datasets = listedDatasets(score);
    const [writer] =
      nodes.find(([other, node]) => {
        const writes =
          stageOf(protocol, other) !== undefined && listedDatasets(node).some((name) => datasets.includes(name));
        return writes && !leadsTo(protocol, other, id) && !leadsTo(protocol, id, other);
      }) ?? [];
    if (writer === undefined) continue;
    const cause = `${clip(writer)} writes the same dataset on another branch, so this could score its work`;
    yield { path: pathOf("nodes", id, "datasets"), message: `${cause}; lead one into the other` };
  }
}

/** Each worker has a private slot, in which no earlier stage is ever accepted, so it can only write the first. */
function* workerStageProblems({ protocol }: Subject): Generator<Problem> {
  const [first, ...later] = stagePlan(protocol).map(({ id }) => id);
  for (const id of draftRoles(protocol)?.workers ?? []) {
    if (!later.includes(stageOf(protocol, id) ?? "")) continue;
    const message = `a worker starts from the raw version, so its stage can only be ${first}; leave stage out to let it write them all`;
    yield { path: pathOf("nodes", id, "stage"), message };
  }
}
